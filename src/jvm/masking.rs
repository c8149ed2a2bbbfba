//! Masks secrets in the agent's events, before the engine compares, caches or reports them.
//! A test's key must go back to the agent unchanged, so one that has a secret gets an alias instead.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use super::protocol::{Ending, Event, Segment, Trouble};
use super::script::{Literal, Outcome, Sight, Value};
use crate::secrets::{contains_secret, mask_text};

/// In characters. The agent sends more, so that a secret at the cut is masked whole.
const MAX_MESSAGE_LENGTH: usize = 400;
const ALIAS_PREFIX: &str = "\0alias:";
/// Jupiter's keys have only names of classes and methods, and case numbers.
const JUPITER_PREFIX: &str = "[engine:junit-jupiter]";

#[derive(Default)]
struct KeyAliases {
    aliases_by_key: HashMap<String, String>,
    keys_by_alias: HashMap<String, String>,
}

static KEY_ALIASES: LazyLock<Mutex<KeyAliases>> = LazyLock::new(Mutex::default);

pub(super) fn mask_event(mut event: Event) -> Event {
    match &mut event {
        Event::Enter { before, key, name, .. } => {
            mask_segment(before);
            replace_with_alias(key);
            mask_in_place(name);
        }
        Event::Leave { before, key, ending, .. } => {
            mask_segment(before);
            replace_with_alias(key);
            if let Ending::Failed(message) | Ending::OutOfMemory(message) = ending {
                mask_message(message);
            }
        }
        Event::Initialising { before, .. } | Event::Initialised { before, .. } => mask_segment(before),
        Event::Unloadable(message) => mask_message(message),
        Event::Observed(sight) => discard_secret_outcomes(sight),
        _ => {}
    }
    event
}

fn mask_in_place(text: &mut String) {
    if let Cow::Owned(masked) = mask_text(text) {
        *text = masked;
    }
}

fn mask_message(message: &mut String) {
    mask_in_place(message);
    if let Some((index, _)) = message.char_indices().nth(MAX_MESSAGE_LENGTH) {
        message.replace_range(index.., "...");
    }
}

fn mask_segment(segment: &mut Segment) {
    if let Some(Trouble::Refused(message)) = &mut segment.trouble {
        mask_in_place(message);
    }
}

/// An alias is random, so one from the cache never matches a test of this process.
fn replace_with_alias(key: &mut String) {
    if key.starts_with(JUPITER_PREFIX) || !contains_secret(key) {
        return;
    }
    let KeyAliases { aliases_by_key, keys_by_alias } = &mut *KEY_ALIASES.lock().unwrap();
    let alias = aliases_by_key.entry(std::mem::take(key)).or_insert_with_key(|key| {
        let alias = format!("{ALIAS_PREFIX}{:016x}", rand::random::<u64>());
        keys_by_alias.insert(alias.clone(), key.clone());
        alias
    });
    key.clone_from(alias);
}

pub fn is_key_alias(key: &str) -> bool {
    key.starts_with(ALIAS_PREFIX)
}

/// The key as the agent knows it.
pub(super) fn resolve_key(key: &str) -> Cow<'_, str> {
    let resolved = is_key_alias(key).then(|| KEY_ALIASES.lock().unwrap().keys_by_alias.get(key).cloned());
    resolved.flatten().map_or(key.into(), Cow::Owned)
}

/// `amplify` writes literals into tests, and makes no use of an `Unsteady` outcome.
fn discard_secret_outcomes(sight: &mut Sight) {
    let is_secret_literal = |literal: &Literal| match literal {
        Literal::Text(text) => contains_secret(&String::from_utf16_lossy(text)),
        Literal::Whole(_, number) => contains_secret(&number.to_string()),
        _ => false,
    };
    sight
        .operands
        .retain(|(_, numbers)| !numbers.iter().any(|&it| is_secret_literal(&Literal::int(it.into()))));
    // The elements of a `char[]` or `byte[]` are consecutive outcomes.
    let to_char = |outcome: &Outcome| match outcome {
        Outcome::Literal(Literal::Whole(b'C' | b'B', code)) => char::from_u32(*code as u32),
        _ => None,
    };
    for outcomes in sight.outcomes.chunk_by_mut(|a, b| to_char(a).is_some() && to_char(b).is_some()) {
        if matches!(outcomes, [Outcome::Literal(literal)] if is_secret_literal(literal))
            || outcomes.len() > 1 && contains_secret(&String::from_iter(outcomes.iter().filter_map(to_char)))
        {
            outcomes.fill(Outcome::Unsteady);
        }
    }
    // The getters' outcomes come last. An argument of one can be a key of a map.
    for (getter, outcome) in sight.getters.iter().rev().zip(sight.outcomes.iter_mut().rev()) {
        if getter
            .arguments
            .iter()
            .any(|it| matches!(it, Value::Literal(literal) if is_secret_literal(literal)))
        {
            *outcome = Outcome::Unsteady;
        }
    }
}
