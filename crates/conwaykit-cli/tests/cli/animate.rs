use crate::support::{Sandbox, gif_frames, squares_of_pixels};

#[test]
fn each_frame_shows_its_generation_after_five_extra_copies() {
    let sandbox = Sandbox::new();
    sandbox.succeed("animate conway --frames 12 --step 2 --cell-size 1 -o conway.gif");
    let (width, _, frames) = gif_frames(&sandbox.read("conway.gif"));
    assert_eq!(frames.len(), 17);
    for (index, frame) in frames.iter().enumerate() {
        let generation = 2 * index.saturating_sub(5);
        assert_eq!(squares_of_pixels(frame, width), sandbox.succeed(&format!("run conway -g {generation}")));
    }
}

#[test]
fn the_window_holds_a_whole_flight() {
    let sandbox = Sandbox::new();
    sandbox.succeed("animate glider --frames 200 --hold 0 --cell-size 1 -o glider.gif");
    let (_, _, frames) = gif_frames(&sandbox.read("glider.gif"));
    assert!(frames.len() == 200 && frames.iter().all(|frame| frame.iter().filter(|&&red| red < 128).count() == 5));
}

#[test]
fn a_page_is_written_but_not_read() {
    let sandbox = Sandbox::new();
    sandbox.succeed("animate glider --frames 3 -o glider.html");
    sandbox.refuse("run glider.html", "a web page");
}

#[test]
fn bad_input_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.refuse("animate glider --frames 0 -o a.gif", "at least 1");
    sandbox.refuse("animate glider -o a.png", ".gif, .apng");
    sandbox.refuse("run glider -g 1e30 --rule Bosco -o a.html", "animate it");
    sandbox.refuse("animate conway --cell-size 9000 -o a.gif", "65535");
}
