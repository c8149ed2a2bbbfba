//! What a run tells its user: the terminal and the files in `--out`.
//! All of it is drawn from one `Report`, which is also the format of `report.json`.

mod amplified;
mod code;
mod coupled;
mod draft;
mod explain;
mod files;
mod formats;
mod gates;
mod html;
mod merge;
mod minimized;
mod model;
mod partial;
mod progress;
mod pseudo;
mod record;
mod search;
mod search_progress;
mod shard;
mod shard_set;
mod summary;
pub mod terminal;
mod test_filters;
mod test_set;
pub mod text;
mod view;

pub use amplified::{Amplification, AmplifyProgress};
pub use coupled::Coupled;
pub use draft::write_file;
pub use files::{Format, OutFolder, report_in};
pub use formats::github::write as annotations;
pub use gates::{Earlier, Gates};
pub use merge::Merged;
pub use minimized::Minimized;
pub use model::{Entry, Report, Run, Test};
pub use progress::Progress;
pub use record::MutantRecord;
pub use search::Search;
pub use search_progress::SearchProgress;
pub use shard::ShardRecord;
pub use shard_set::{ShardReport, read_shards};
pub use test_set::TestSet;
pub use view::{Placed, View};
