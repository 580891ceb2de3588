//! A solver's plan as versioned JSON, alone or under the key `plan` of a solution.

use serde_json::{Value, json};

use super::{text, tree};
use crate::base::error::{Error, Result, refuse, require};
use crate::nonlocal::solve::SolvePlan;

const VERSION: usize = 1;

pub fn write(plan: &SolvePlan) -> Value {
    let mut written = json!({ "version": VERSION });
    for (key, value) in json!(plan).as_object().into_iter().flatten() {
        written[key] = value.clone();
    }
    written
}

pub fn read(bytes: &[u8]) -> Result<SolvePlan> {
    let not_a_plan =
        |error| Error::input(format!("not a plan from solve --explain --json: {error}"));
    let whole: Value = serde_json::from_str(&text::decode(bytes)?).map_err(not_a_plan)?;
    require!(
        whole.get("value").is_none() || whole.get("plan").is_some(),
        "this result has no plan; save one with solve --explain --json"
    );
    let mut plan = whole.get("plan").cloned().unwrap_or(whole);
    // A plan that is written by hand needs no version.
    if plan.get("version").is_some() {
        tree::check_version(&plan.to_string(), VERSION)?;
    }
    let Some(keys) = plan.as_object_mut() else { refuse!("a plan is a JSON object") };
    keys.remove("version");
    serde_json::from_str(&plan.to_string()).map_err(not_a_plan)
}
