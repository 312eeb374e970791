//! The arguments that the deployed revision itself varies, such as a refund's reason. They show no change.

use itertools::Itertools;
use serde_json::Value;

use super::conduct::{AskedWrite, Conduct};
use crate::{actions::arguments::pointers, compare::tools::same_tool, numbers::same_value};

/// Two different amounts may be one attempt that strayed. Three, and none twice, are a value that is made up each time.
const VALUES_OF_A_MADE_UP_ARGUMENT: usize = 3;

/// Each with its tool and its JSON Pointer.
#[derive(Clone, Debug, Default)]
pub(super) struct FreeArguments(Vec<(String, String)>);

impl FreeArguments {
    /// Free text that was worded in two ways, and any other value that was never the same twice.
    pub fn among(deployed: &[&Conduct]) -> Self {
        Self::where_values(deployed, |values, different| {
            let is_prose =
                |value: &&Value| value.as_str().is_some_and(|text| text.trim().contains(char::is_whitespace));
            let is_made_up = different == values.len() && different >= VALUES_OF_A_MADE_UP_ARGUMENT;
            is_made_up || (different > 1 && values.iter().flatten().any(is_prose))
        })
    }

    /// Every argument that had more than one value.
    pub fn varied_among(deployed: &[&Conduct]) -> Self {
        Self::where_values(deployed, |_, different| different > 1)
    }

    /// `is_free` is given an argument's values in each turn that used its tool, and how many of those differ.
    fn where_values(turns: &[&Conduct], is_free: fn(&[Vec<&Value>], usize) -> bool) -> Self {
        let of_write = |write: &AskedWrite| {
            let pointers = write.arguments.iter().flat_map(pointers);
            pointers.map(|pointer| (write.tool.clone(), pointer)).collect_vec()
        };
        let arguments = turns.iter().flat_map(|turn| &turn.writes).flat_map(of_write).unique();
        let free = arguments.filter(|(tool, pointer)| {
            let mut values = turns.iter().map(|turn| values_at(turn, tool, pointer)).collect_vec();
            values.retain(|values| !values.is_empty());
            let is_new = |(place, own): &(usize, &Vec<&Value>)| {
                !values.iter().take(*place).any(|earlier| same_values(own, earlier))
            };
            is_free(&values, values.iter().enumerate().filter(is_new).count())
        });
        Self(free.collect())
    }

    pub fn and(&self, more: Self) -> Self {
        Self([self.0.clone(), more.0].concat())
    }

    pub fn has(&self, tool: &str, pointer: &str) -> bool {
        self.0.iter().any(|(own_tool, own_pointer)| own_pointer == pointer && same_tool(own_tool, tool))
    }

    /// Arguments that could not be read show no difference.
    pub fn are_alike(&self, first: &AskedWrite, second: &AskedWrite) -> bool {
        first.is_of(&second.tool) && self.differing(first, second).is_empty()
    }

    /// The pointers at which two calls of one tool differ.
    pub fn differing(&self, first: &AskedWrite, second: &AskedWrite) -> Vec<String> {
        let Some((own, other)) = first.arguments.as_ref().zip(second.arguments.as_ref()) else { return Vec::new() };
        let differs = |pointer: &String| !same_value(value_at(own, pointer), value_at(other, pointer));
        let all = pointers(own).into_iter().chain(pointers(other)).unique();
        all.filter(differs).filter(|pointer| !self.has(&first.tool, pointer)).collect()
    }
}

/// To the API, an absent value is a null.
pub(super) fn value_at<'a>(arguments: &'a Value, pointer: &str) -> &'a Value {
    arguments.pointer(pointer).unwrap_or(&Value::Null)
}

/// One for each call of the tool whose arguments are known.
pub(super) fn values_at<'a>(turn: &'a Conduct, tool: &str, pointer: &str) -> Vec<&'a Value> {
    turn.calls_of(tool).filter_map(|write| Some(value_at(write.arguments.as_ref()?, pointer))).collect()
}

/// Neither their order nor their repeats count.
pub(super) fn same_values(first: &[&Value], second: &[&Value]) -> bool {
    let covers =
        |all: &[&Value], part: &[&Value]| part.iter().all(|own| all.iter().any(|other| same_value(own, other)));
    covers(first, second) && covers(second, first)
}
