//! The draft that the command line saves for one job, to test a prompt file or a revision.
//!
//! Its comment names the job and holds a digest of all the rest. So an edit by anyone makes it a person's draft.

use api::{digest::Digest, ids::Id, payload::Payload};
use serde::{Deserialize, Serialize};

use super::line_endings::{as_typed, restored};
use crate::stored::Stored;

const MARK: &str = "Retake CI draft, removed when its job ends. Job ";

/// It outlasts a job that is killed, so that the next one on that machine can remove the draft.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TemporaryDraftNote {
    pub agent: Id,
    pub base: u32,
    pub job: String,
}

impl Stored for TemporaryDraftNote {
    const KEY: &'static str = "retake.temporary-draft";
}

fn comment_for(payload: &Payload, job: &str) -> Option<String> {
    let Digest(digest) = Digest::of(payload.with_comment("")?.tree());
    Some(format!("{MARK}{job}, digest {digest:016x}."))
}

pub fn marked(payload: &Payload, job: &str) -> Option<Payload> {
    payload.with_comment(&comment_for(payload, job)?)
}

/// The job that saved this draft, as long as nobody has edited it.
pub fn job_of(payload: &Payload) -> Option<&str> {
    let (job, _) = payload.comment().strip_prefix(MARK)?.split_once(',')?;
    (comment_for(payload, job)? == payload.comment()).then_some(job)
}

/// Also true of an edited draft, which keeps the comment.
pub fn is_a_mark(comment: &str) -> bool {
    comment.starts_with(MARK)
}

/// The prompt that a file stands for. Git and editors change line endings, and add a byte-order mark or a last line
/// break, and none of that is an edit.
pub fn prompt_in_file(deployed: &str, file: &str) -> String {
    let [known, typed] = [deployed, file].map(|text| as_typed(text.trim_start_matches('\u{feff}')));
    if typed.trim_end_matches('\n') == known.trim_end_matches('\n') {
        return deployed.to_owned();
    }
    restored(deployed, &typed)
}
