//! What our PNG and GIF files say of themselves, so that their cells can be read back.

const CELL_SIZE: &str = "Cell size";
const COLOURS: &str = "State colours";
const RULE: &str = "Rule";
const EDGES: &str = "Edges";
const HEXAGONS: &str = "Hexagons";
const TABLE: &str = "Rule table";
/// How the comment in a GIF starts.
const MARK: &str = "conwaykit";
/// The bytes in the palette of a picture that has only dead cells, live ones and lines.
const PLAIN_PALETTE: usize = 4 * 3;

#[derive(Default)]
pub(crate) struct Legend {
    /// The side of a square in pixels.
    pub(crate) cell_size: Option<usize>,
    /// The red, green and blue of each state, if each square is a cell and no two states look alike.
    pub(crate) colours: Vec<[u8; 3]>,
    pub(crate) rule: Option<String>,
    /// The grid's topology, if that has a boundary for each axis.
    pub(crate) edges: Option<String>,
    /// For hexagons, their rows and columns, and the pixels from one cell to the next and one row to the next.
    pub(crate) hexagons: Option<[usize; 4]>,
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
            (EDGES, self.edges.clone()),
            (HEXAGONS, self.hexagons.map(|numbers| numbers.map(|number| number.to_string()).join(" "))),
            (TABLE, Some(self.table.clone()).filter(|table| !table.is_empty())),
        ];
        texts.into_iter().filter_map(|(keyword, text)| Some((keyword, text?)))
    }

    /// The same as the comment of a GIF, with a line for each. The table comes last, since it has many.
    pub(crate) fn comment(&self) -> Vec<u8> {
        self.texts().fold(MARK.to_owned(), |comment, (keyword, text)| format!("{comment}\n{keyword}: {text}")).into()
    }

    pub(crate) fn in_gif(content: &[u8]) -> Self {
        let comment = gif_comments(content).find(|comment| comment.starts_with(MARK)).unwrap_or_default();
        let text = |keyword: &str| {
            let (_, rest) = comment.split_once(&format!("\n{keyword}: "))?;
            Some(if keyword == TABLE { rest } else { rest.split('\n').next()? }.to_owned())
        };
        Self::from_texts(text, false)
    }

    pub(crate) fn in_png(info: &png::Info<'_>) -> Self {
        let text = |keyword: &str| {
            let latin1 = info.uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == keyword);
            let utf8 = info.utf8_text.iter().find(|chunk| chunk.keyword == keyword && !chunk.compressed);
            latin1.map(|chunk| chunk.text.clone()).or_else(|| utf8?.get_text().ok())
        };
        Self::from_texts(text, info.palette.as_ref().is_some_and(|palette| palette.len() > PLAIN_PALETTE))
    }

    /// `is_inexact` counts only for a picture from before colours were listed.
    fn from_texts(text: impl Fn(&str) -> Option<String>, is_inexact: bool) -> Self {
        let Some(cell_size) = text(CELL_SIZE).and_then(|side| side.parse().ok()) else { return Self::default() };
        let Some(colours) = text(COLOURS) else {
            return Self { cell_size: Some(cell_size), is_inexact, ..Self::default() };
        };
        let colour_in = |word: &str| {
            let [_, red, green, blue] = u32::from_str_radix(word.strip_prefix('#')?, 16).ok()?.to_be_bytes();
            Some([red, green, blue])
        };
        let colours: Option<Vec<_>> = colours.split(' ').map(colour_in).collect();
        let colours = colours.filter(|colours| (2..255).contains(&colours.len())).unwrap_or_default();
        let (rule, table) = (text(RULE), text(TABLE).unwrap_or_default());
        let numbers = |text: String| text.split(' ').flat_map(str::parse).collect::<Vec<usize>>().try_into().ok();
        let (edges, hexagons) = (text(EDGES), text(HEXAGONS).and_then(numbers));
        Self { cell_size: Some(cell_size), is_inexact: colours.is_empty(), colours, rule, edges, hexagons, table }
    }
}

/// The comments that stand before a GIF's first frame, which its decoder passes over.
fn gif_comments(content: &[u8]) -> impl Iterator<Item = String> {
    const HEADER: usize = 13;
    let palette = content.get(10).filter(|&flags| flags & 0x80 != 0).map_or(0, |flags| 6 << (flags & 7));
    let mut rest = content.get(HEADER + palette..).unwrap_or_default();
    let extensions = std::iter::from_fn(move || {
        let (&[b'!', label], mut data) = (rest.split_off(..2)?, Vec::new()) else { return None };
        while let length @ 1.. = *rest.split_off_first()? {
            data.extend_from_slice(rest.split_off(..usize::from(length))?);
        }
        Some((label, data))
    });
    let comments = extensions.filter(|(label, _)| *label == gif::Extension::Comment as u8);
    comments.map(|(_, data)| String::from_utf8_lossy(&data).into_owned())
}
