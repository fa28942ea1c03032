//! Feeds the parser that `TARGET` names. Whatever is read must come back the same from a macrocell file.

#![no_main]

use std::sync::LazyLock;

use conwaykit::format::{self, Format, Overrides};
use conwaykit::search::Template;
use conwaykit::{Options, Rule};

/// What goes before the input, so that it reaches one parser.
const TARGETS: [(&str, &[u8]); 22] = [
    ("any", b""),
    ("rle", b"x = "),
    ("rle3", b"3D version=1 "),
    ("macrocell", b"[M2]\n"),
    ("life105", b"#Life 1.05\n"),
    ("life106", b"#Life 1.06\n"),
    ("cells", b"!\n.O\n"),
    ("table", b"0"),
    ("emoji", "⬜".as_bytes()),
    ("apgcode", b"xp"),
    ("npy", b"\x93NUMPY"),
    ("drawing", b""),
    ("coordinates", b""),
    ("lists", b""),
    ("mcell", b"#MCell"),
    ("netpbm", b"P"),
    ("png", b"\x89PNG"),
    ("gif", b"GIF8"),
    ("zip", b"PK"),
    ("rule", b""),
    ("rule-table", b"@RULE T\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:"),
    ("rule-tree", b"@RULE T\n@TREE\nnum_states=2\nnum_neighbors=4\n"),
];

static TARGET: LazyLock<(&str, &[u8])> = LazyLock::new(|| {
    let name = std::env::var("TARGET").unwrap_or_default();
    TARGETS.into_iter().find(|target| target.0 == name).expect("TARGET names no parser")
});

fn parse_text(text: &str) {
    if let Ok(rule) = text.parse::<Rule>() {
        assert_eq!(rule.definition().parse::<Rule>().unwrap(), rule);
    }
    let _ = (Overrides::default().with_rule_text(text), text.parse::<Template>());
}

fn parse_file(content: &[u8]) {
    let (overrides, options) = (Overrides::default(), Options::new().with_memory(1 << 20));
    let Ok(document) = format::read(content, &overrides, &options) else { return };
    let mut written = Vec::new();
    if format::write(&document, Format::Macrocell, &mut written, &options).is_ok() {
        assert_eq!(format::read(&written[..], &overrides, &Options::new()).unwrap().universe, document.universe);
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| match *TARGET {
    ("rule" | "rule-table" | "rule-tree", start) => parse_text(&String::from_utf8_lossy(&[start, input].concat())),
    (_, start) => parse_file(&[start, input].concat()),
});
