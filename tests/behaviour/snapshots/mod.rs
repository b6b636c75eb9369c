//! Snapshots, rollback and checksums.

mod checksums;
mod late_joiners;
mod registries;
mod rollback;
mod transient_fields;
