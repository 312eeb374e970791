//! Who was hit. The list of runs names them, so these counts need no trace.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use api::{ids::Id, order::InOrder, runs::Run, wire::Millis};

use crate::csv::{for_spreadsheets, text_cell, words_cell};
use crate::{calendar::iso, format::counted};

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub customer: Id,
    pub runs: usize,
    pub last_at: Option<Millis>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Affected {
    /// Most runs first, and then the latest.
    pub customers: Vec<Hit>,
    pub runs_with_no_customer: usize,
}

impl Affected {
    pub fn of(runs: &[Run]) -> Self {
        let mut hits: HashMap<&Id, Hit> = HashMap::new();
        let mut runs_with_no_customer = 0;
        for run in runs {
            // One customer can be a run's destination on several channels.
            let customers: HashSet<&Id> = run.customers().collect();
            runs_with_no_customer += usize::from(customers.is_empty());
            for id in customers {
                let hit = hits.entry(id).or_insert_with(|| Hit { customer: id.clone(), runs: 0, last_at: None });
                hit.runs += 1;
                hit.last_at = hit.last_at.max(run.start_time);
            }
        }
        let customers =
            hits.into_values().in_order_of(|hit| (Reverse((hit.runs, hit.last_at)), hit.customer.to_string()));
        Self { customers, runs_with_no_customer }
    }

    /// `1 customer, and 3 runs with no customer`
    pub fn summary(&self) -> String {
        let customers = counted(self.customers.len(), "customer");
        match self.runs_with_no_customer {
            0 => customers,
            runs => format!("{customers}, and {} with no customer", counted(runs, "run")),
        }
    }

    /// A customer who is not in `names` gets an empty cell. `link` gives the address of their conversations. A `caveat`
    /// gets a last column of its own, since a line of text would break the table.
    pub fn csv(&self, names: &HashMap<Id, String>, link: &dyn Fn(&Id) -> String, caveat: Option<&str>) -> String {
        let heading = if caveat.is_some() { ",note" } else { "" };
        let caveat = caveat.map(|text| format!(",{}", text_cell(text))).unwrap_or_default();
        let mut csv = format!("customer_id,name,runs,last_hit,conversations{heading}\n");
        for Hit { customer, runs, last_at } in &self.customers {
            let name = words_cell(names.get(customer).map_or("", String::as_str));
            let [id, link] = [customer.as_str(), &link(customer)].map(text_cell);
            csv.push_str(&format!("{id},{name},{runs},{},{link}{caveat}\n", last_at.map(iso).unwrap_or_default()));
        }
        for_spreadsheets(csv)
    }
}
