//! Defragments with VMA 3's passes. A replay has no contents, so nothing is copied.

use std::collections::BTreeSet;
use std::ptr::null_mut;
use std::time::Instant;

use vulkanalia::vk;
use vulkanalia_vma::vma::{self, VmaDefragmentationMoveOperation, VmaPool};

use super::DefragmentationResult;
use super::player::Player;
use crate::history::Defragmentation;

/// Far more than VMA needs. Each pass looks at every block.
const MAX_PASSES: u32 = 1000;

/// What one defragmentation may still move, and what it has done.
struct Defragmenter<'a> {
    may_move: &'a dyn Fn(u32) -> bool,
    bytes_left: u64,
    moves_left: u64,
    result: DefragmentationResult,
}

impl Player<'_> {
    pub fn defragment_as_recorded(&mut self, recorded: &Defragmentation) {
        let resources = &self.history.resources;
        let pool_of = |resource: u32| resources[resource as usize].request.pool;
        let mut whole_pools = recorded.pools.clone();
        whole_pools.sort_unstable();
        let may_move =
            |it: u32| recorded.resources.binary_search(&it).is_ok() || whole_pools.binary_search(&pool_of(it)).is_ok();
        let pools = recorded.resources.iter().map(|resource| pool_of(*resource));
        let pools = pools.chain(whole_pools.iter().copied());
        self.defragment(pools, 0, &may_move, [recorded.max_bytes, recorded.max_moves]);
    }

    pub fn defragment_everything(&mut self, flags: u32) {
        self.defragment(0..=self.pools.len() as u32, flags, &|_| true, [u64::MAX; 2]);
    }

    /// An index that is not a live pool's stands for the default pools.
    fn defragment(
        &mut self,
        pools: impl Iterator<Item = u32>,
        flags: u32,
        may_move: &dyn Fn(u32) -> bool,
        [bytes_left, moves_left]: [u64; 2],
    ) {
        let start = Instant::now();
        let pools = BTreeSet::from_iter(pools.map(|index| Some((index, self.pool(index)?))));
        let mut run = Defragmenter {
            may_move,
            bytes_left,
            moves_left,
            result: DefragmentationResult::default(),
        };
        for pool in pools {
            self.defragment_pool(pool.map_or(null_mut(), |(_, pool)| pool), flags, &mut run);
        }
        (run.result.line, run.result.seconds) = (self.line, start.elapsed().as_secs_f64());
        self.result.defragmentations.push(run.result);
    }

    fn defragment_pool(&mut self, pool: VmaPool, flags: u32, run: &mut Defragmenter) {
        let info = vma::VmaDefragmentationInfo {
            flags,
            pool,
            maxBytesPerPass: 0,
            maxAllocationsPerPass: 0,
            pfnBreakCallback: None,
            pBreakCallbackUserData: null_mut(),
        };
        let mut context = null_mut();
        // SAFETY: The pool is null or alive. VMA refuses a linear one, which VMA 2 also left alone.
        if unsafe { vma::vmaBeginDefragmentation(self.vma, &info, &mut context) } != vk::Result::SUCCESS {
            return;
        }
        for _ in 0..MAX_PASSES {
            if !self.defragmentation_pass(context, run) {
                break;
            }
        }
        let mut statistics = vma::VmaDefragmentationStats {
            bytesMoved: 0,
            bytesFreed: 0,
            allocationsMoved: 0,
            deviceMemoryBlocksFreed: 0,
        };
        // SAFETY: The context is alive, and no pass is open.
        unsafe { vma::vmaEndDefragmentation(self.vma, context, &mut statistics) };
        run.result.bytes_moved += statistics.bytesMoved;
        run.result.bytes_freed += statistics.bytesFreed;
        run.result.allocations_moved += u64::from(statistics.allocationsMoved);
        run.result.blocks_freed += u64::from(statistics.deviceMemoryBlocksFreed);
    }

    /// Returns whether another pass may move more.
    fn defragmentation_pass(&mut self, context: vma::VmaDefragmentationContext, run: &mut Defragmenter) -> bool {
        let mut pass = vma::VmaDefragmentationPassMoveInfo {
            moveCount: 0,
            pMoves: null_mut(),
        };
        // SAFETY: The context is alive.
        if unsafe { vma::vmaBeginDefragmentationPass(self.vma, context, &mut pass) } != vk::Result::INCOMPLETE {
            return false;
        }
        let mut moved = Vec::new();
        for index in 0..pass.moveCount as usize {
            // SAFETY: VMA lists this many moves, of live allocations, for the caller to change.
            let step = unsafe { &mut *pass.pMoves.add(index) };
            // SAFETY: As above.
            let place = unsafe { self.place_of(step.srcAllocation) };
            let resource = place.pUserData.addr() as u32 - 1;
            if (run.may_move)(resource) && run.moves_left > 0 && run.bytes_left >= place.size {
                run.moves_left -= 1;
                run.bytes_left -= place.size;
                let binding = self.slots[resource as usize].binding;
                self.ledger.borrow_mut().remove_allocation(binding, &place);
                moved.push(resource);
            } else {
                step.operation = VmaDefragmentationMoveOperation::IGNORE;
            }
        }
        // SAFETY: This pass is open.
        let has_more =
            unsafe { vma::vmaEndDefragmentationPass(self.vma, context, &mut pass) } == vk::Result::INCOMPLETE;
        for &resource in &moved {
            if let Some(place) = self.place(resource) {
                self.slots[resource as usize].binding = self.ledger.borrow_mut().add_allocation(resource, &place);
                self.remake(resource);
            }
        }
        has_more && !moved.is_empty()
    }
}
