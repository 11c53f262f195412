//! The commands of one recording of a command buffer, from `vkBeginCommandBuffer` to `vkEndCommandBuffer`.

use vkreel_schema::{Args, EntryPoint, Level, args};

use crate::{Arena, Call, CodecError, Context, Cursor, Encoder, Outputs, decode_call};

/// Item numbers from here up annotate the next command. A reader skips those that it does not know.
const FIRST_ANNOTATION: u16 = 0xff00;
const STACK: u16 = 0xff00;
const EVENT_ID: u16 = 0xff01;
/// In place of an item's 16-bit length, says that a 32-bit one follows.
pub(crate) const LONG: u16 = u16::MAX;

/// One recorded command, still encoded, with its annotations.
#[derive(Clone, Copy)]
pub struct ListItem<'a> {
    pub entry: EntryPoint,
    /// The encoded arguments after the command buffer.
    pub args: &'a [u8],
    /// Return addresses, innermost first, as little-endian 64-bit numbers.
    pub stack: &'a [u8],
    /// The id that another tool gave this command's event, in an imported capture.
    pub event_id: Option<u32>,
}

impl ListItem<'_> {
    /// The command buffer among its arguments is null.
    #[inline]
    pub fn decode<'a>(&self, arena: &'a Arena) -> Result<Call<'a>, CodecError> {
        decode_call(self.entry, self.args, arena)
    }

    /// Appends this command, with its annotations, to another list.
    pub fn append_to(&self, list: &mut Vec<u8>) {
        if !self.stack.is_empty() {
            append_item(list, STACK, self.stack);
        }
        if let Some(event_id) = self.event_id {
            append_event_id(list, event_id);
        }
        append_item(list, self.entry.index(), self.args);
    }
}

/// Iterates over a list's commands. After an error it ends.
#[derive(Clone, Copy)]
pub struct CommandList<'a>(Cursor<'a>);

impl<'a> CommandList<'a> {
    /// `list` is the encoded items, which are checked only as they are reached.
    #[inline]
    pub fn new(list: &'a [u8]) -> Self {
        Self(Cursor::new(list))
    }

    /// The commands that have not been read yet.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.0.rest()
    }

    #[inline]
    fn read(&mut self) -> Result<ListItem<'a>, CodecError> {
        let (mut stack, mut event_id): (&[u8], _) = (&[], None);
        loop {
            match read_item(&mut self.0)? {
                (number @ ..FIRST_ANNOTATION, args) => {
                    let entry = EntryPoint::from_index(number).ok_or(CodecError::UnknownCommand(number))?;
                    if entry.command().info().level != Level::Recorded {
                        return Err(CodecError::NotRecordable(entry.name()));
                    }
                    return Ok(ListItem {
                        entry,
                        args,
                        stack,
                        event_id,
                    });
                }
                (STACK, addresses) => stack = addresses,
                (EVENT_ID, id) => event_id = Some(Cursor::new(id).u32()?),
                _ => {}
            }
        }
    }
}

impl<'a> Iterator for CommandList<'a> {
    type Item = Result<ListItem<'a>, CodecError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        (!self.0.is_empty()).then(|| self.read().inspect_err(|_| self.0 = Cursor::new(&[])))
    }
}

#[inline]
fn read_item<'a>(bytes: &mut Cursor<'a>) -> Result<(u16, &'a [u8]), CodecError> {
    let number = bytes.u16()?;
    let length = bytes.u16()?;
    let length = if length == LONG { bytes.u32()? } else { length.into() };
    Ok((number, bytes.take(length as usize)?))
}

fn append_item(list: &mut Vec<u8>, number: u16, bytes: &[u8]) {
    append_with(list, number, |list| list.extend_from_slice(bytes));
}

#[inline]
fn append_with(list: &mut Vec<u8>, number: u16, write: impl FnOnce(&mut Vec<u8>)) {
    list.extend_from_slice(&(u32::from(number) | u32::from(LONG) << 16).to_le_bytes());
    let start = list.len();
    write(list);
    let length = list.len() - start;
    if length < LONG.into() {
        list[start - 2..start].copy_from_slice(&(length as u16).to_le_bytes());
    } else {
        list.splice(start..start, (length as u32).to_le_bytes());
    }
}

/// Gives the next command a call stack.
pub fn append_stack(list: &mut Vec<u8>, addresses: &[u64]) {
    append_with(list, STACK, |list| {
        list.extend(addresses.iter().flat_map(|address| address.to_le_bytes()))
    });
}

/// Gives the next command the event id that another tool gave it.
pub fn append_event_id(list: &mut Vec<u8>, event_id: u32) {
    append_item(list, EVENT_ID, &event_id.to_le_bytes());
}

/// Replaces the command numbers of a list that was written with another table of names.
pub fn rename_commands<E: From<CodecError>>(
    list: &mut [u8],
    rename: impl Fn(u16) -> Result<EntryPoint, E>,
) -> Result<(), E> {
    let mut start = 0;
    while start < list.len() {
        let mut bytes = Cursor::new(&list[start..]);
        let (number, _) = read_item(&mut bytes)?;
        let end = list.len() - bytes.rest().len();
        if number < FIRST_ANNOTATION {
            list[start..start + 2].copy_from_slice(&rename(number)?.index().to_le_bytes());
        }
        start = end;
    }
    Ok(())
}

impl Call<'_> {
    /// Encodes this decoded command again, at the end of a list.
    pub fn append_to(self, list: &mut Vec<u8>) {
        append_with(list, self.entry().index(), |list| self.encode(list));
    }

    /// Encodes the arguments again.
    pub fn encode(self, out: &mut Vec<u8>) {
        // SAFETY: A decoded call's pointers are null or valid for their counts.
        unsafe { Encoder::new(out, &crate::Decoded, Outputs::Written).call(self.command(), self.as_ptr()) }
    }
}

/// The arguments of a command that is recorded into a command buffer.
pub trait Recordable: Args {
    /// Appends the command to a list, under the name `entry`.
    ///
    /// # Safety
    /// As for [`Encoder::call`].
    #[inline]
    unsafe fn append_to(&self, list: &mut Vec<u8>, entry: EntryPoint, context: &dyn Context) {
        // SAFETY: The caller vouches for the pointers.
        unsafe { append_by_table(list, entry, std::ptr::from_ref(self).cast(), context) }
    }

    /// As [`Recordable::append_to`], if that takes no call and leaves the list within `limit`. Says whether it did.
    ///
    /// # Safety
    /// As for [`Encoder::call`].
    #[inline(always)]
    unsafe fn append_if_small(&self, _list: &mut Vec<u8>, _entry: EntryPoint, _limit: usize) -> bool {
        false
    }
}

#[inline(never)]
unsafe fn append_by_table(list: &mut Vec<u8>, entry: EntryPoint, args: *const u8, context: &dyn Context) {
    // SAFETY: The caller passes the arguments of this command.
    append_with(list, entry.index(), |list| unsafe {
        Encoder::new(list, context, Outputs::Absent).call(entry.command(), args)
    });
}

/// Writes flat arguments into room that has been reserved for them. With `IS_SMALL`, every array [`is_small`].
struct FlatWriter<const IS_SMALL: bool>(*mut u8);

impl<const IS_SMALL: bool> FlatWriter<IS_SMALL> {
    /// Takes room for an item from the list's spare capacity, which is enough.
    #[inline(always)]
    unsafe fn begin(list: &mut Vec<u8>, entry: EntryPoint, size: usize) -> Self {
        // SAFETY: The caller has checked the capacity, and goes on to write `size` bytes.
        unsafe {
            let mut writer = Self(list.as_mut_ptr().add(list.len()));
            list.set_len(list.len() + 4 + size);
            writer.value(u32::from(entry.index()) | (size as u32) << 16);
            writer
        }
    }

    #[inline(always)]
    unsafe fn value<T>(&mut self, value: T) {
        // SAFETY: The room was sized for this value.
        unsafe {
            self.0.cast::<T>().write_unaligned(value);
            self.0 = self.0.add(size_of::<T>());
        }
    }

    #[inline(always)]
    unsafe fn array<T>(&mut self, start: *const T, count: usize) {
        let size = array_size(start, count) - 4;
        // SAFETY: The room was sized for this array, which is valid for its count.
        unsafe {
            self.value(if start.is_null() { 0 } else { count as u32 + 1 });
            match size {
                0 => {}
                _ if !IS_SMALL => self.0.copy_from_nonoverlapping(start.cast(), size),
                1..=8 => self.copy_ends::<4>(start.cast(), size),
                9..=16 => self.copy_ends::<8>(start.cast(), size),
                _ => self.copy_ends::<16>(start.cast(), size),
            }
            self.0 = self.0.add(size);
        }
    }

    /// Copies from `PART` to twice as many bytes, in two moves that may overlap.
    #[inline(always)]
    unsafe fn copy_ends<const PART: usize>(&self, start: *const u8, size: usize) {
        // SAFETY: Both sides have `size` bytes, which is at least `PART`.
        unsafe {
            self.0.copy_from_nonoverlapping(start, PART);
            self.0
                .add(size - PART)
                .copy_from_nonoverlapping(start.add(size - PART), PART);
        }
    }
}

#[inline(always)]
fn is_small<T>(start: *const T, count: usize) -> bool {
    matches!(array_size(start, count) - 4, 0 | 4..=32)
}

#[inline(always)]
fn array_size<T>(start: *const T, count: usize) -> usize {
    4 + if start.is_null() { 0 } else { count * size_of::<T>() }
}

macro_rules! flat {
    (size $value:expr) => {
        size_of_val(&$value)
    };
    (size $start:expr, $count:expr) => {
        array_size($start, $count as usize)
    };
    (is_small $value:expr) => {
        true
    };
    (is_small $start:expr, $count:expr) => {
        is_small($start, $count as usize)
    };
    (write $writer:ident, $value:expr) => {
        $writer.value($value)
    };
    (write $writer:ident, $start:expr, $count:expr) => {
        $writer.array($start, $count as usize)
    };
}

/// The hot commands have only plain values and counted arrays, and write the table walker's bytes without it.
macro_rules! recordable {
    (call $($rest:tt)*) => {};
    (recorded $name:ident $($rest:tt)*) => { impl Recordable for args::$name {} };
    (flat $name:ident $buffer:ident; $($param:ident $($count:ident)?;)*) => {
        impl Recordable for args::$name {
            #[inline(always)]
            unsafe fn append_to(&self, list: &mut Vec<u8>, entry: EntryPoint, context: &dyn Context) {
                let size = 0 $(+ flat!(size self.$param $(, self.$count)?))*;
                // SAFETY: The caller vouches for the pointers, and the list has room for all that is written.
                unsafe {
                    if size >= LONG.into() || list.capacity() - list.len() < 4 + size {
                        return append_by_table(list, entry, std::ptr::from_ref(&{ *self }).cast(), context);
                    }
                    #[allow(unused_mut, unused_variables, reason = "some commands have no arguments")]
                    let mut writer = FlatWriter::<false>::begin(list, entry, size);
                    $(flat!(write writer, self.$param $(, self.$count)?);)*
                }
            }

            #[inline(always)]
            unsafe fn append_if_small(&self, list: &mut Vec<u8>, entry: EntryPoint, limit: usize) -> bool {
                let size = 0 $(+ flat!(size self.$param $(, self.$count)?))*;
                let end = list.len() + 4 + size;
                if !(end <= limit && end <= list.capacity() $(&& flat!(is_small self.$param $(, self.$count)?))*) {
                    return false;
                }
                // SAFETY: As above.
                unsafe {
                    #[allow(unused_mut, unused_variables, reason = "some commands have no arguments")]
                    let mut writer = FlatWriter::<true>::begin(list, entry, size);
                    $(flat!(write writer, self.$param $(, self.$count)?);)*
                }
                true
            }
        }
    };
}

macro_rules! all_recordable {
    ($($class:ident $name:ident $aliases:tt ($($param:ident: $type:ty $([$count:ident])?),*) -> $output:ty;)*) => {
        $(recordable!($class $name $($param $($count)?;)*);)*
    };
}

vkreel_schema::with_signatures!(all_recordable);
