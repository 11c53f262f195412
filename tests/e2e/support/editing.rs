//! Reads and tampers with the records of a capture.

use vkreel_format::{Body, Reader, Record, Recording, Writer};
use vkreel_schema::Command;

use super::{REEL, Sandbox};

impl Sandbox {
    /// Every record of [`REEL`].
    pub fn records(&self) -> Vec<Record> {
        Reader::open(&self.path(REEL))
            .unwrap()
            .records()
            .map(Result::unwrap)
            .collect()
    }

    /// Writes a capture like [`REEL`] that holds these records. It is a sound file, whatever they say.
    pub fn save_records(&self, file: &str, records: &[Record]) {
        let original = Reader::open(&self.path(REEL)).unwrap();
        let mut writer = Writer::create(&self.path(file), original.description()).unwrap();
        records.iter().for_each(|record| writer.copy(record).unwrap());
        writer.finish("exit").unwrap();
    }

    /// Copies [`REEL`] without its last write to mapped memory.
    pub fn drop_last_mapped_write(&self, file: &str) {
        let mut records = self.records();
        records.remove(
            records
                .iter()
                .rposition(|record| matches!(record.body(), Body::MemoryWrite(_)))
                .unwrap(),
        );
        self.save_records(file, &records);
    }

    /// Copies [`REEL`] without the last recorded command of that kind.
    pub fn drop_last_command(&self, file: &str, command: Command) {
        let mut records = self.records();
        let without_command = |record: &Record| {
            let Body::Recording(recording) = record.body() else {
                return None;
            };
            let mut items: Vec<_> = recording.commands().map(Result::unwrap).collect();
            items.remove(items.iter().rposition(|item| item.entry.command() == command)?);
            let mut list = Vec::new();
            items.iter().for_each(|item| item.append_to(&mut list));
            let shorter = Recording {
                count: recording.count - 1,
                list: &list,
                ..recording
            };
            Some(Record::new(&record.header(), &Body::Recording(shorter)))
        };
        let mut from_last = records.iter().enumerate().rev();
        let (index, edited) = from_last
            .find_map(|(index, record)| Some((index, without_command(record)?)))
            .unwrap();
        records[index] = edited;
        self.save_records(file, &records);
    }

    /// Asserts that `replay --verify` finds a difference in a file.
    #[track_caller]
    pub fn verify_fails(&self, file: &str) {
        let report = self.vkreel(&format!("replay {file} --verify --json")).exits(1).json();
        assert!(report["checks"]["failed"].as_u64() > Some(0), "{report}");
    }
}
