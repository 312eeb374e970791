//! The export. Every cell is a time, a number that is not negative, or a flag, so none needs quoting.

use api::{ids::Id, reliability::SeriesQuery};

use super::series::{Series, Slot};
use crate::calendar::iso;

const HEADER: &str = "bucket_start,executions,errors,error_rate,avg_ms,p50_ms,p95_ms,summarized,partial\n";

pub fn export(series: &Series) -> String {
    std::iter::once(HEADER.to_owned()).chain(series.slots.iter().map(line)).collect()
}

/// Names all that the file's own columns do not tell.
pub fn file_name(agent: &Id, asked: SeriesQuery, series: &Series) -> String {
    let revision = asked.revision.map_or("all-revisions".into(), |number| format!("revision-{number}"));
    let origin = asked.origin.wire().to_ascii_lowercase();
    format!("{}-reliability-{revision}-{origin}-{}.csv", agent.encoded(), iso(series.window.to).replace(':', ""))
}

fn line(slot: &Slot) -> String {
    let [rate, average, p50, p95] = [slot.failures.rate(), slot.average.ms(), slot.p50_ms, slot.p95_ms]
        .map(|value| value.map(|number| number.to_string()).unwrap_or_default());
    let start = iso(slot.span.from);
    let runs = slot.failures.runs;
    let errors = slot.failures.errors;
    format!("{start},{runs},{errors},{rate},{average},{p50},{p95},{},{}\n", slot.summarized, slot.partial)
}
