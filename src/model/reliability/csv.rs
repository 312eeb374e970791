//! The export. Every cell is a time, a number that is not negative, or a flag, so none needs quoting.

use super::series::{Series, Slot};
use crate::calendar::iso;

const HEADER: &str = "bucket_start,executions,errors,error_rate,avg_ms,p50_ms,p95_ms,summarized,partial\n";

pub fn export(series: &Series) -> String {
    std::iter::once(HEADER.to_owned()).chain(series.slots.iter().map(line)).collect()
}

fn line(slot: &Slot) -> String {
    let [rate, average, p50, p95] = [slot.failures.rate(), slot.average.ms(), slot.p50_ms, slot.p95_ms]
        .map(|value| value.map(|number| number.to_string()).unwrap_or_default());
    let (start, runs, errors) = (iso(slot.span.from), slot.failures.runs, slot.failures.errors);
    format!("{start},{runs},{errors},{rate},{average},{p50},{p95},{},{}\n", slot.summarized, slot.partial)
}
