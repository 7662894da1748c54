//! The columns that a query has of one table, cut into batches of rows for threads to share.

use bevy::ecs::change_detection::ContiguousMut;
use itertools::izip;

/// One table's values of a component, or a tuple of such columns.
pub trait Columns {
    /// What it holds for one entity.
    type Row;

    /// Its rows, this many at a time.
    fn batches(self, size: usize) -> impl Iterator<Item = impl Iterator<Item = Self::Row> + Send>;
}

impl<'a, T: Sync> Columns for &'a [T] {
    type Row = &'a T;

    #[inline]
    fn batches(self, size: usize) -> impl Iterator<Item = impl Iterator<Item = Self::Row> + Send> {
        self.chunks(size).map(<[T]>::iter)
    }
}

/// A component that the table may lack. It has rows without end then, so it needs another column beside it.
impl<'a, T: Sync> Columns for Option<&'a [T]> {
    type Row = Option<&'a T>;

    #[inline]
    fn batches(self, size: usize) -> impl Iterator<Item = impl Iterator<Item = Self::Row> + Send> {
        (0..).step_by(size).map(move |first| (first..).map(move |row| self?.get(row)))
    }
}

impl<'a, T: Send> Columns for ContiguousMut<'a, T> {
    type Row = &'a mut T;

    #[inline]
    fn batches(self, size: usize) -> impl Iterator<Item = impl Iterator<Item = Self::Row> + Send> {
        ContiguousMut::split(self).0.chunks_mut(size).map(<[T]>::iter_mut)
    }
}

macro_rules! tuples {
    ($(($($column:ident: $Kind:ident),+))+) => {$(
        impl<$($Kind: Columns),+> Columns for ($($Kind,)+) {
            type Row = ($($Kind::Row,)+);

            #[inline]
            fn batches(self, size: usize) -> impl Iterator<Item = impl Iterator<Item = Self::Row> + Send> {
                let ($($column,)+) = self;
                izip!($($column.batches(size)),+).map(|($($column,)+)| izip!($($column),+))
            }
        }
    )+};
}

tuples! {
    (a: A, b: B)
    (a: A, b: B, c: C)
    (a: A, b: B, c: C, d: D)
    (a: A, b: B, c: C, d: D, e: E)
    (a: A, b: B, c: C, d: D, e: E, f: F)
}
