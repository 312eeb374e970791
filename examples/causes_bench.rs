//! Retake's own masking and grouping with no page around them, for the benchmark of how they scale.

fn main() {}

#[cfg(target_arch = "wasm32")]
mod exports {
    use api::{
        call::decode,
        reliability::Window,
        runs::{Run, TraceStep},
    };
    use model::failures::{causes::group, customers::Affected, reading::Reading, view::Kind};
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen]
    pub struct FailedRuns {
        runs: Vec<Run>,
        traces: Vec<Vec<TraceStep>>,
    }

    #[wasm_bindgen]
    impl FailedRuns {
        /// Each argument is a JSON list: of records, and of their traces' steps.
        #[wasm_bindgen(constructor)]
        pub fn new(runs: &str, traces: &str) -> Result<Self, String> {
            let runs = decode(runs.as_bytes()).map_err(|error| error.to_string())?;
            Ok(Self { runs, traces: decode(traces.as_bytes()).map_err(|error| error.to_string())? })
        }

        /// Finds and masks each trace's error, and groups the runs. It gives the numbers of causes and of customers.
        pub fn group(&self) -> Vec<usize> {
            let readings: Vec<_> = self.traces.iter().map(|steps| Some(Reading::of(Kind::Runs, steps))).collect();
            let causes = group(&self.runs, &readings, Window { from: 0, to: self.runs.len() as i64 });
            vec![causes.len(), Affected::of(&self.runs).customers.len()]
        }
    }
}
