// The shapes of the messages between page and server; `src/protocol.rs` is the other half.
// Whole numbers that can pass 2^53 travel as decimal strings.

/**
 * @callback Send Carries a request to the server, as `fetch` does.
 * @param {string} path
 * @param {{method: string, type: string, body?: string | Blob, signal?: AbortSignal}} request
 * @returns {Promise<Response>}
 */

/** @typedef {{x: string, y: string, width: string, height: string}} Area */

/**
 * @typedef {object} Status
 * @property {number} revision Rises with every change.
 * @property {number} edition Changes when the cells are edited, but not as they evolve.
 * @property {number} document Changes when another pattern is opened.
 * @property {number} described Changes when its name and comments do.
 * @property {string} generation
 * @property {string} population
 * @property {string} rule
 * @property {string[]} colours Of each state, if the rule has any. A frame then has states in place of shades.
 * @property {string} topology
 * @property {number[] | null} size
 * @property {{rows: number | null, columns: number | null}} extent Of the plane on show; null where it is endless.
 * @property {boolean} tiles Whether plain copies of the grid tile the plane.
 * @property {number[]} slice The place on each axis before the last two.
 * @property {string} engine
 * @property {boolean} playing
 * @property {number} speed
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {boolean} canGoBack
 * @property {boolean} canReset
 * @property {Area | null} selection
 * @property {number[]} plot Recent populations, oldest first.
 * @property {string | null} failure Why the engine last stopped by itself.
 */

/**
 * A window of `width` by `height` shades, each for a square of 2^scale cells, from the cell (x, y).
 * @typedef {{x: bigint, y: bigint, scale: number, width: number, height: number}} View
 */

/** @typedef {{view: View, shades: Uint8Array, status: Status}} Frame */
/** @typedef {{size: number[], states: Uint8Array, status: Status}} Volume All the cells of a 3-D grid. */
/** @typedef {{status: Status, notes: string[], remark: string | null}} Reply */
/** @typedef {{extension: string, label: string, notes: {kind: string, message: string}[]}} Choice A format that can hold the cells. */
/** @typedef {{names: (string | null)[], first: number}} Palette The name of each state, and the one to start drawing with. */
/** @typedef {{fraction: number | null, activity: string}} Progress */
/**
 * @typedef {{name: string | null, author: string | null, comments: string[], seed: number | null,
 *   warnings: string[]}} About
 */
/** @typedef {{name: string, description: string, cells: string[]}} BuiltIn */

/**
 * What the page reads of the JSON of `conwaykit identify`.
 * @typedef {object} Identity
 * @property {string} words
 * @property {number | null} lifespan
 * @property {number | null} period
 * @property {Record<string, number> | null} displacement
 * @property {number | null} every
 * @property {string | null} apgcode
 */

/**
 * @typedef {{edition: number, generation: string, selection: boolean, identity: Identity,
 *   objects: ObjectList | null, no_objects: string | null}} Inspection
 */

/** @typedef {{apgcode: string, name: string | null, count: number, cells: string[] | null}} ObjectCount */
/** @typedef {{generation: string, kinds: (ObjectCount & {places: Area[]})[], unsettled: number}} ObjectList */
/** @typedef {{apgcode: string, name: string | null, kind: string, period: number, place: Area}} PointedObject */

/** @typedef {{running: Progress | null, failure: string | null}} TaskState How long work stands. */

/** @typedef {{period: number, phases: string[][]}} Oscillator */
/**
 * @typedef {{columns: number, states: number, periods: {period: number, classes: number, states: number}[],
 *   oscillators: Oscillator[]}} Width A census's report, with some of its oscillators.
 */

/**
 * @typedef {object} Riddle
 * @property {number} rows
 * @property {number} columns
 * @property {string} rule
 * @property {number | null} estimate The seconds that the widest grid takes.
 * @property {Width[]} widths The censuses that are done, from one column up.
 */

/** @typedef {{period: number, summary: string, families: {cells: string[]}[], holds: boolean[]}} ChartRow */

/** @typedef {ObjectCount & {speed: string | null, soup: string}} Find */

/**
 * @typedef {object} SoupResults
 * @property {{count: number, seed: string, symmetry: string, size: number[], density: number}} request
 * @property {string} rule
 * @property {number} soups How many have been run.
 * @property {number} objects
 * @property {number} kinds
 * @property {Find[]} finds The rarest first.
 * @property {{soup: string, lifespan: number}[]} longest_lived
 * @property {string[]} growing The first few.
 * @property {number} growing_count
 * @property {string[]} unsettled The first few.
 * @property {number} unsettled_count
 */

/**
 * @typedef {{message: string, speed: string, rule: string, apgcode: string | null, cells: string[] | null,
 *   population: number | null}} ShipReport
 */
/**
 * @typedef {object} ShipResults
 * @property {{speed: string, width: number | null, symmetry: string | null}} request
 * @property {ShipReport | null} report Nothing until the search has ended.
 */

export {};
