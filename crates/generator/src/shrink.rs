//! Takes things out of a case's printed form for as long as it shows the same fault.

use anyhow::Result;
use serde_json::Value;

use crate::check::{Blame, Case, Fault, Question};
use crate::model::Model;
use crate::worker::Worker;

pub fn shrink(worker: &mut Worker<'_>, case: &Case, fault: &Fault) -> Result<(Case, Fault)> {
    let mut fault = fault.clone();
    let mut case = case.clone();
    if fault.blame == Blame::Driver {
        // The first part of the scene that shows it, which the whole may not.
        for scene in case
            .scene
            .beginnings()
            .into_iter()
            .filter(|scene| Model::of(scene).is_ok())
        {
            let part = Case {
                scene,
                validates: case.validates && fault.kind.contains("invalid"),
                ..Case::default()
            };
            if let Some(first) = worker
                .check(&part, false)?
                .faults
                .pop()
                .filter(|it| it.blame == Blame::Driver)
            {
                (case, fault) = (part, first);
                break;
            }
        }
    }
    // An event's number changes as commands go, so the question is asked at every event.
    let at_every_event = |question: &Question| Question {
        event: None,
        ..question.clone()
    };
    case.questions = match &fault.question {
        Some(question) => vec![at_every_event(question)],
        None => case.questions.iter().map(at_every_event).collect(),
    };
    let mut still_fails = |case: &Case| {
        if Model::of(&case.scene).is_err() {
            return Ok(false);
        }
        let faults = worker.check(case, false)?.faults;
        let same = faults
            .into_iter()
            .find(|it| (it.blame, &it.kind) == (fault.blame, &fault.kind));
        Ok(same.map(|same| fault = same).is_some())
    };
    let smaller = smallest(case, &mut still_fails)?;
    let faults = worker.check(&smaller, true)?.faults;
    Ok((
        smaller,
        faults.into_iter().find(|it| it.blame == Blame::Driver).unwrap_or(fault),
    ))
}

/// A case from which no one thing can be taken without `still_fails` turning false.
fn smallest(mut case: Case, still_fails: &mut dyn FnMut(&Case) -> Result<bool>) -> Result<Case> {
    loop {
        let before = case.clone();
        // Large parts lie near the root, and go first. Later parts go before earlier ones, which keeps paths true.
        for depth in 0.. {
            let parents = paths_at(&serde_json::to_value(&case)?, depth);
            if parents.is_empty() {
                break;
            }
            for (parent, key) in parents.into_iter().rev() {
                let Some(candidate) = without(serde_json::to_value(&case)?, &parent, &key) else {
                    continue;
                };
                if candidate != case && still_fails(&candidate)? {
                    case = candidate;
                }
            }
        }
        if case == before {
            return Ok(case);
        }
    }
}

/// The JSON pointer to each list and object at that depth, with each of its keys.
fn paths_at(value: &Value, depth: usize) -> Vec<(String, String)> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(at, it)| (at.to_string(), it)).collect(),
        Value::Object(fields) => fields.iter().map(|(key, it)| (key.clone(), it)).collect(),
        _ => Vec::new(),
    };
    let below = |(key, child): (String, &Value)| match depth {
        0 => vec![(String::new(), key)],
        _ => Vec::from_iter(
            paths_at(child, depth - 1)
                .into_iter()
                .map(|(path, last)| (format!("/{key}{path}"), last)),
        ),
    };
    children.into_iter().flat_map(below).collect()
}

fn without(mut case: Value, parent: &str, key: &str) -> Option<Case> {
    match case.pointer_mut(parent)? {
        Value::Array(items) => drop(items.remove(key.parse().ok().filter(|&at| at < items.len())?)),
        Value::Object(fields) => drop(fields.shift_remove(key)?),
        _ => return None,
    }
    serde_json::from_value(case).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Command;

    #[test]
    fn only_what_the_fault_needs_is_left() {
        let case = r#"{"validates": true, "scene": {"images": {"1": {"format": "d16"}}, "frames": [
            [{"clear_image": {"image": 1}}, {"fill_buffer": {"value": 3}}],
            [{"copy_buffer": {}}, {"fill_buffer": {"buffer": 1, "more_words": 4, "value": 7}}, {"host_write": {}}]
        ]}}"#;
        let fills_with_seven = |it: &Command| matches!(it, Command::FillBuffer(fill) if fill.value == 7);
        let mut still_fails = |case: &Case| Ok(case.scene.commands().any(fills_with_seven));
        let smallest = smallest(serde_json::from_str(case).unwrap(), &mut still_fails).unwrap();
        let wanted = r#"{"scene":{"frames":[[{"fill_buffer":{"value":7}}]]}}"#;
        assert_eq!(serde_json::to_string(&smallest).unwrap(), wanted);
    }
}
