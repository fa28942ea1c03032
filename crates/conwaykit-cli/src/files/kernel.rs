//! A rule from a kernel of weights, on the command line.

use std::path::Path;

use conwaykit::{Kernel, Rule};

#[derive(clap::Args)]
pub struct KernelArgs {
    /// In place of a rule, a weight for each place round a cell: a .npy, CSV or JSON file, rows such as
    /// '1,2,1;2,0,2;1,2,1', or nested lists
    #[arg(long, value_name = "WEIGHTS", allow_hyphen_values = true, value_parser = kernel)]
    #[arg(conflicts_with = "rule", requires_all = ["born", "survive"])]
    kernel: Option<Kernel>,
    /// With --kernel: the counts at which a dead cell is born, as 3,6 or -2..5, or '' for none
    #[arg(long, value_name = "COUNTS", allow_hyphen_values = true, requires = "kernel")]
    born: Option<String>,
    /// With --kernel: the counts at which a live cell survives
    #[arg(long, value_name = "COUNTS", allow_hyphen_values = true, requires = "kernel")]
    survive: Option<String>,
    /// With --kernel: the number of states; with more than 2, cells die as under Generations [default: 2]
    #[arg(long, value_name = "N", requires = "kernel")]
    kernel_states: Option<u32>,
}

fn kernel(text: &str) -> conwaykit::Result<Kernel> {
    let is_written_out =
        text.chars().all(|sign| sign.is_ascii_digit() || sign.is_whitespace() || "[],;.+-".contains(sign));
    if is_written_out && !Path::new(text).is_file() { text.parse() } else { Kernel::load(text) }
}

impl KernelArgs {
    pub fn rule(&self) -> anyhow::Result<Option<Rule>> {
        let (Some(kernel), Some(born), Some(survive)) = (&self.kernel, &self.born, &self.survive) else {
            return Ok(None);
        };
        let (born, survive) = (Kernel::parse_counts(born)?, Kernel::parse_counts(survive)?);
        Ok(Some(Rule::from_kernel(kernel, born, survive, self.kernel_states.unwrap_or(2))?))
    }
}
