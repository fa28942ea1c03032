//! What our PNG files say of themselves, so that their cells can be read back.

const CELL_SIZE: &str = "Cell size";
const COLOURS: &str = "State colours";
const RULE: &str = "Rule";
const TABLE: &str = "Rule table";
/// The bytes in the palette of a picture that has only dead cells, live ones and lines.
const PLAIN_PALETTE: usize = 4 * 3;

#[derive(Default)]
pub(crate) struct Legend {
    /// The side of a square in pixels.
    pub(crate) cell_size: Option<usize>,
    /// The red, green and blue of each state, if each square is a cell and no two states look alike.
    pub(crate) colours: Vec<[u8; 3]>,
    pub(crate) rule: Option<String>,
    /// The text of the rule's table, if it needs one.
    pub(crate) table: String,
    /// Whether the picture is known not to show its cells one by one.
    pub(crate) is_inexact: bool,
}

impl Legend {
    pub(crate) fn has_states(&self) -> bool {
        self.colours.len() > 2
    }

    /// The keyword and the text of each of its chunks.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (&str, String)> {
        let colours: Vec<_> = self.colours.iter().map(|[r, g, b]| format!("#{r:02x}{g:02x}{b:02x}")).collect();
        let texts = [
            (CELL_SIZE, self.cell_size.map(|side| side.to_string())),
            (COLOURS, Some(colours.join(" "))),
            (RULE, self.rule.clone()),
            (TABLE, Some(self.table.clone()).filter(|table| !table.is_empty())),
        ];
        texts.into_iter().filter_map(|(keyword, text)| Some((keyword, text?)))
    }

    pub(crate) fn in_png(info: &png::Info<'_>) -> Self {
        let text = |keyword: &str| {
            let latin1 = info.uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == keyword);
            let utf8 = info.utf8_text.iter().find(|chunk| chunk.keyword == keyword && !chunk.compressed);
            latin1.map(|chunk| chunk.text.clone()).or_else(|| utf8?.get_text().ok())
        };
        let Some(cell_size) = text(CELL_SIZE).and_then(|side| side.parse().ok()) else { return Self::default() };
        let Some(colours) = text(COLOURS) else {
            // A picture from before colours were listed.
            let is_inexact = info.palette.as_ref().is_some_and(|palette| palette.len() > PLAIN_PALETTE);
            return Self { cell_size: Some(cell_size), is_inexact, ..Self::default() };
        };
        let colour_in = |word: &str| {
            let [_, red, green, blue] = u32::from_str_radix(word.strip_prefix('#')?, 16).ok()?.to_be_bytes();
            Some([red, green, blue])
        };
        let colours: Option<Vec<_>> = colours.split(' ').map(colour_in).collect();
        let colours = colours.filter(|colours| (2..255).contains(&colours.len())).unwrap_or_default();
        let (rule, table) = (text(RULE), text(TABLE).unwrap_or_default());
        Self { cell_size: Some(cell_size), is_inexact: colours.is_empty(), colours, rule, table }
    }
}
