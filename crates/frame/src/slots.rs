//! Lists that commands fill by index, such as viewports and descriptor sets.

/// Above the number of sets, viewports, attachments or vertex bindings that any device allows.
pub(crate) const MAX_SLOTS: usize = 256;

/// The element at `index`, which is added if need be; `None` past what any device allows.
pub(crate) fn slot<T: Default>(slots: &mut Vec<T>, index: usize) -> Option<&mut T> {
    if (slots.len()..MAX_SLOTS).contains(&index) {
        slots.resize_with(index + 1, T::default);
    }
    slots.get_mut(index)
}

/// Applies `set` to each value and its slot, from slot `first` on.
pub(crate) fn set_slots<T: Default, V>(
    slots: &mut Vec<T>,
    first: u32,
    values: impl IntoIterator<Item = V>,
    mut set: impl FnMut(&mut T, V),
) {
    for (value, index) in values.into_iter().zip(first as usize..) {
        if let Some(slot) = slot(slots, index) {
            set(slot, value);
        }
    }
}
