//! `animate`, and the options of pictures.

use crate::support::Sandbox;

struct Gif {
    width: usize,
    height: usize,
    /// The delay and the RGB pixels of each frame, as a browser shows it.
    frames: Vec<(u16, Vec<[u8; 3]>)>,
}

impl Gif {
    fn decode(bytes: &[u8]) -> Self {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let mut decoder = options.read_info(bytes).unwrap();
        let (width, height) = (usize::from(decoder.width()), usize::from(decoder.height()));
        let (mut screen, mut frames) = (vec![[0; 3]; width * height], Vec::new());
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
            for (index, pixel) in frame.buffer.chunks(4).enumerate().filter(|(_, pixel)| pixel[3] > 0) {
                screen[(top + index / across) * width + left + index % across] = [pixel[0], pixel[1], pixel[2]];
            }
            frames.push((frame.delay, screen.clone()));
        }
        assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
        Self { width, height, frames }
    }

    /// A frame as ⬛ and ⬜, judged by the middle of each cell.
    fn squares(&self, frame: usize, cell: usize) -> String {
        let square = |y, x| if self.frames[frame].1[y * self.width + x] == [0; 3] { '⬛' } else { '⬜' };
        let row = |y| (cell / 2..self.width).step_by(cell).map(|x| square(y, x)).collect::<String>();
        (cell / 2..self.height).step_by(cell).map(row).collect::<Vec<_>>().join("\n")
    }
}

#[test]
fn each_frame_is_a_generation_after_five_extra_copies_of_the_first() {
    let sandbox = Sandbox::new();
    sandbox.succeed("animate conway --frames 30 -o conway.gif");
    let gif = Gif::decode(&sandbox.read("conway.gif"));
    assert_eq!(gif.frames.len(), 35);
    assert!(gif.frames[..6].iter().all(|frame| *frame == gif.frames[0] && frame.0 == 10));
    for generation in [0, 1, 2, 29] {
        let printed = sandbox.succeed(&format!("run conway -g {generation}"));
        assert!(printed.contains(&gif.squares(5 + generation, 20)), "generation {generation}");
    }
}

#[test]
fn hold_delay_and_step() {
    let sandbox = Sandbox::new();
    let soup = "random --size 9x14 --seed 3";
    let report = sandbox.json(&format!("animate {soup} --frames 4 --hold 0 --delay 250 --step 3 -o a.GIF"));
    assert_eq!((report["frames"].as_u64(), report["last_generation"].as_u64()), (Some(4), Some(9)));
    let gif = Gif::decode(&sandbox.read("a.GIF"));
    assert_eq!(gif.frames.iter().map(|frame| frame.0).collect::<Vec<_>>(), [25; 4]);
    assert!(sandbox.succeed(&format!("run {soup} -g 9")).contains(&gif.squares(3, 20)));

    let hurried = sandbox.run("animate glider --frames 2 --delay 0 -o b.gif");
    assert!(hurried.status == 0 && hurried.stderr.contains("20 ms"), "{}", hurried.stderr);
    assert_eq!(Gif::decode(&sandbox.read("b.gif")).frames[0].0, 2);
}

#[test]
fn options_set_the_window_cell_size_and_colours() {
    let sandbox = Sandbox::new();
    sandbox.write("dot.rle", "#CXRLE Pos=-1,0\nx = 1, y = 1\no!");
    let look = "--window -2,0,3,1 --cell-size 6 --live-colour #f80 --dead-colour navy --no-lines";
    sandbox.succeed(&format!("animate dot.rle --frames 1 --hold 0 {look} -o dot.gif"));
    let gif = Gif::decode(&sandbox.read("dot.gif"));
    let row = [[[0, 0, 128]; 6], [[255, 136, 0]; 6], [[0, 0, 128]; 6]].concat();
    assert_eq!(gif.frames[0].1, row.repeat(6));

    sandbox.succeed("animate random --size 400x200 --seed 1 --frames 1 --pixels 100 -o small.gif");
    let small = Gif::decode(&sandbox.read("small.gif"));
    assert_eq!((small.width, small.height), (50, 100));
}

#[test]
fn bad_requests_leave_no_file() {
    let sandbox = Sandbox::new();
    for (options, cause) in [
        ("--frames 0 -o a.gif", "at least 1"),
        ("--frames -3 -o a.gif", "whole number"),
        ("--step 0 -o a.gif", "at least 1"),
        ("--delay 1e6 -o a.gif", "at most 655350 ms"),
        ("-o a.mp4", "must be .gif"),
        ("-o a.png", "must be .gif"),
        ("-o missing/a.gif", "missing/a.gif"),
        ("--size 5x7000 --cell-size 10 -o a.gif", "too large for GIF"),
        ("--window 0,0,2^90,5 --cell-size 1 -o a.gif", "too large for GIF"),
        ("--window 0,0,5 -o a.gif", "X,Y,WIDTH,HEIGHT"),
        ("--window 0,0,0,5 -o a.gif", "at least 1"),
        ("--live-colour #12 -o a.gif", "not a colour"),
    ] {
        sandbox.refuse(&format!("animate glider {options}"), cause);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_no_file() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.interrupt("animate random --size 64x64 --seed 1 --frames 1e9 -o a.gif").status, 130);
    assert!(sandbox.files().is_empty());
}
