//! Comparing the facts of two sides: what is guarded though it is not drawn.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use laige_frame::facts::Fact;

use super::finding::{Change, FactChange, Finding, Subject};

/// What differs between two sides' facts. If this is empty, they are the same: a fact whose subject
/// was only renamed has not changed.
pub fn changes(old: &[Fact], new: &[Fact]) -> Vec<Finding> {
    let (mut old, mut new) = (Vec::from_iter(old), Vec::from_iter(new));
    take_pairs(&mut old, &mut new, |fact| (&fact.subject, &fact.name, &fact.value));
    let changed = take_pairs(&mut old, &mut new, |fact| (&fact.subject, &fact.name));
    take_pairs(&mut old, &mut new, |fact| (&fact.name, &fact.value));

    let finding = |facts: [Option<&Fact>; 2], named: &Fact, others| {
        let values = facts.map(|fact| fact.map(|fact| fact.value.clone()));
        let change = FactChange { name: named.name.clone(), values, others };
        Finding::new(Subject::Named(named.subject.clone()), Change::Fact(change))
    };
    let mut findings =
        Vec::from_iter(changed.into_iter().map(|pair| finding(pair.map(Some), pair[1], 0)));
    for (side, unpaired) in [old, new].into_iter().enumerate() {
        let mut by_subject = BTreeMap::<&str, Vec<&Fact>>::new();
        unpaired.into_iter().for_each(|it| by_subject.entry(&it.subject).or_default().push(it));
        for group in by_subject.into_values() {
            let mut facts = [None; 2];
            facts[side] = Some(group[0]);
            findings.push(finding(facts, group[0], group.len() - 1));
        }
    }
    findings
}

/// Pairs the facts that have the same key, and takes them out of both lists.
fn take_pairs<'a, K: Eq + Hash>(
    old: &mut Vec<&'a Fact>,
    new: &mut Vec<&'a Fact>,
    key: impl Fn(&'a Fact) -> K,
) -> Vec<[&'a Fact; 2]> {
    let mut waiting = HashMap::<K, Vec<&Fact>>::new();
    old.drain(..).rev().for_each(|fact| waiting.entry(key(fact)).or_default().push(fact));
    let mut pairs = Vec::new();
    new.retain(|&now| {
        let before = waiting.get_mut(&key(now)).and_then(Vec::pop);
        pairs.extend(before.map(|before| [before, now]));
        before.is_none()
    });
    old.extend(waiting.into_values().flatten());
    old.sort();
    pairs
}
