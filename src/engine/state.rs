//! Everything that the laws registered as state: hashed for digests, and written and read for saves.

use std::any::TypeId;
use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use super::digest::BatchHasher;
use super::{Digest, Id, StateError};

/// A world's whole state, as one CBOR item for each registered resource or column.
#[derive(Clone, Default)]
pub struct State {
    /// Each item's name and length, in order.
    pub parts: Vec<(String, usize)>,
    /// The items, end to end.
    pub bytes: Vec<u8>,
}

impl State {
    /// Each item with its name, up to the first whose length is wrong.
    pub fn items(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let mut rest = &self.bytes[..];
        self.parts.iter().map_while(move |(name, length)| Some((&name[..], rest.split_off(..*length)?)))
    }

    /// Checks what the laws' own types cannot: that the lengths add up, and that every number is finite.
    pub fn check(&self) -> Result<(), StateError> {
        self.check_items().map_err(StateError)
    }

    fn check_items(&self) -> Result<(), String> {
        let (count, length) =
            self.items().fold((0, 0), |(count, length), (_, item)| (count + 1, length + item.len()));
        if (count, length) != (self.parts.len(), self.bytes.len()) {
            return Err("the lengths of its parts do not add up".into());
        }
        for (name, mut rest) in self.items() {
            while !rest.is_empty() {
                use ciborium_ll::Header::{Bytes, Float, Text};
                match ciborium_ll::Decoder::from(&mut rest).pull() {
                    Ok(Float(number)) if !(number as f32).is_finite() => {
                        return Err(format!("{name} holds {number}"));
                    }
                    Ok(Bytes(Some(length)) | Text(Some(length))) => {
                        rest = rest.get(length..).unwrap_or_default()
                    }
                    Ok(_) => {}
                    Err(_) => return Err(format!("{name} is not CBOR")),
                }
            }
        }
        Ok(())
    }
}

enum Out<'a> {
    Digest(&'a mut BatchHasher),
    Save(&'a mut Vec<u8>),
}

impl Out<'_> {
    fn write(self, state: &impl Serialize) {
        match self {
            Self::Digest(hasher) => {
                postcard::serialize_with_flavor(state, hasher).expect("state is plain data")
            }
            Self::Save(bytes) => ciborium::into_writer(state, bytes).expect("state is plain data"),
        }
    }
}

/// The entities made so far by a restore: for each kind, the law that made them, and each with its id in order.
type Spawned = BTreeMap<TypeId, (&'static str, Vec<(Id, Entity)>)>;

struct Part {
    law: &'static str,
    /// Its place among its law's parts, from 1.
    number: usize,
    declared_name: Option<String>,
    digested: bool,
    is_present: fn(&World) -> bool,
    write: fn(&mut World, Out),
    read: fn(&mut World, &[u8], &'static str, &mut Spawned) -> Result<(), String>,
}

impl Part {
    fn numbered_name(&self) -> String {
        format!("{}.{}", self.law, self.number)
    }

    fn name(&self) -> String {
        self.declared_name.clone().unwrap_or_else(|| self.numbered_name())
    }
}

#[derive(Default)]
pub(super) struct Parts {
    all: Vec<Part>,
    /// About how long a state is. Growing to that length would copy it, and a browser never gets the memory back.
    likely_bytes: usize,
}

impl Parts {
    pub fn add_resource<R: Resource + Serialize + DeserializeOwned>(
        &mut self,
        law: &'static str,
        digested: bool,
    ) {
        self.all.push(Part {
            law,
            number: self.next_number(law),
            declared_name: None,
            digested,
            is_present: World::contains_resource::<R>,
            write: |world, out| out.write(world.resource::<R>()),
            read: |world, bytes, _, _| decode::<R>(bytes).map(|state| world.insert_resource(state)),
        });
    }

    pub fn add_column<Kind: Component, C: Component + Serialize + DeserializeOwned>(
        &mut self,
        law: &'static str,
    ) {
        self.all.push(Part {
            law,
            number: self.next_number(law),
            declared_name: None,
            digested: true,
            is_present: |_| true,
            write: |world, out| {
                let mut query = world.query_filtered::<(&Id, &C), With<Kind>>();
                let mut rows: Vec<_> = query.iter(world).collect();
                rows.sort_unstable_by_key(|&(id, _)| id);
                out.write(&rows);
            },
            read: read_column::<Kind, C>,
        });
    }

    fn next_number(&self, law: &str) -> usize {
        1 + self.all.iter().filter(|part| part.law == law).count()
    }

    pub fn name_the_last(&mut self, name: &str) {
        let (last, earlier) = self.all.split_last_mut().expect("the engine registers the first parts");
        let name = format!("{}.{name}", last.law);
        assert!(last.declared_name.is_none(), "`named` must follow the part that {name} is to name");
        assert!(earlier.iter().all(|part| part.name() != name), "two parts are named {name}");
        last.declared_name = Some(name);
    }

    pub fn digest(&mut self, world: &mut World) -> Digest {
        let digested: Vec<_> =
            self.all.iter().filter(|part| part.digested && (part.is_present)(world)).collect();
        let mut hashed = 0;
        let parts = digested.chunk_by(|a, b| a.law == b.law).map(|pieces| {
            let mut hasher = BatchHasher::default();
            pieces.iter().for_each(|part| (part.write)(world, Out::Digest(&mut hasher)));
            hashed += hasher.bytes();
            (pieces[0].law, hasher.finish())
        });
        let parts = parts.collect();
        self.likely_bytes = self.likely_bytes.max(hashed);
        Digest { parts }
    }

    pub fn save(&mut self, world: &mut World) -> State {
        let mut state = State { parts: Vec::new(), bytes: Vec::with_capacity(self.likely_bytes / 4 * 5) };
        for part in &self.all {
            if !(part.is_present)(world) {
                continue;
            }
            let start = state.bytes.len();
            (part.write)(world, Out::Save(&mut state.bytes));
            state.parts.push((part.name(), state.bytes.len() - start));
        }
        state.bytes.shrink_to_fit();
        self.likely_bytes = state.bytes.len();
        state
    }

    /// A part that the state lacks stays as its law built it, so that a law can gain state. One that was saved
    /// before it had a name is found by its number.
    pub fn restore(&self, world: &mut World, state: &State) -> Result<(), String> {
        let (mut items, mut spawned): (BTreeMap<_, _>, _) = (state.items().collect(), Spawned::new());
        for part in &self.all {
            if let Some(bytes) = items.remove(&*part.name()).or_else(|| items.remove(&*part.numbered_name()))
            {
                (part.read)(world, bytes, part.law, &mut spawned)
                    .map_err(|problem| format!("{}: {problem}", part.name()))?;
            }
        }
        items.keys().next().map_or(Ok(()), |name| Err(format!("no law of its scene has the state `{name}`")))
    }
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    ciborium::from_reader(bytes).map_err(|error| match error {
        ciborium::de::Error::Semantic(_, problem) => problem,
        _ => "it is cut short, or is not CBOR".into(),
    })
}

/// The first column of a kind makes its entities. Another law's column may leave some of them out.
fn read_column<Kind: Component, C: Component + DeserializeOwned>(
    world: &mut World,
    bytes: &[u8],
    law: &'static str,
    spawned: &mut Spawned,
) -> Result<(), String> {
    let rows: Vec<(Id, C)> = decode(bytes)?;
    if !rows.is_sorted_by(|a, b| a.0 < b.0) || rows.last().is_some_and(|row| row.0.0 >= 1 << 53) {
        return Err("its ids are out of order or out of range".into());
    }
    let (owner, entities) = spawned.entry(TypeId::of::<Kind>()).or_insert_with(|| {
        let stale: Vec<_> = world.query_filtered::<Entity, With<Kind>>().iter(world).collect();
        stale.into_iter().for_each(|entity| _ = world.despawn(entity));
        (law, rows.iter().map(|&(id, _)| (id, world.spawn(id).id())).collect())
    });
    if *owner == law && rows.len() != entities.len() {
        return Err(format!("it has {} rows for {} entities", rows.len(), entities.len()));
    }
    for (id, component) in rows {
        let row = entities
            .binary_search_by_key(&id, |&(id, _)| id)
            .map_err(|_| format!("nothing has the id {id}"))?;
        world.entity_mut(entities[row].1).insert(component);
    }
    Ok(())
}

/// `Ok` if `sound` is true, and otherwise `problem` as the error. It is for the checks in
/// [`Act::check`](super::Act::check) and [`Registrar::on_resume`](super::Registrar::on_resume).
pub fn ensure(sound: bool, problem: &str) -> Result<(), String> {
    if sound { Ok(()) } else { Err(problem.into()) }
}
