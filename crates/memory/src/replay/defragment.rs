//! Defragments with VMA 3's passes. A replay has no contents, so nothing is copied.

use std::ptr::null_mut;
use std::time::Instant;

use vulkanalia::vk;
use vulkanalia_vma::vma::{self, VmaDefragmentationMoveOperation, VmaPool};

use super::DefragmentationResult;
use super::player::Player;
use crate::history::Defragmentation;

/// Far more than VMA needs. Each pass looks at every block.
const MAX_PASSES: u32 = 1000;

struct Allowance<'a> {
    may_move: &'a dyn Fn(u32) -> bool,
    bytes: u64,
    moves: u64,
}

impl Player<'_> {
    pub fn defragment_as_recorded(&mut self, recorded: &Defragmentation) {
        let resources = &self.history.resources;
        let pool_of = |resource: u32| resources[resource as usize].request.pool;
        let mut whole_pools = recorded.pools.clone();
        whole_pools.sort_unstable();
        let may_move =
            |it: u32| recorded.resources.binary_search(&it).is_ok() || whole_pools.binary_search(&pool_of(it)).is_ok();
        let pools = recorded
            .resources
            .iter()
            .copied()
            .map(pool_of)
            .chain(whole_pools.iter().copied())
            .collect();
        self.defragment(
            pools,
            0,
            Allowance {
                may_move: &may_move,
                bytes: recorded.max_bytes,
                moves: recorded.max_moves,
            },
        );
    }

    pub fn defragment_everything(&mut self, flags: u32) {
        let pools = (0..=self.pools.len() as u32).collect();
        self.defragment(
            pools,
            flags,
            Allowance {
                may_move: &|_| true,
                bytes: u64::MAX,
                moves: u64::MAX,
            },
        );
    }

    /// An index that is not a live pool's stands for the default pools.
    fn defragment(&mut self, pools: Vec<u32>, flags: u32, mut allowance: Allowance) {
        let start = Instant::now();
        let mut pools: Vec<_> = pools
            .into_iter()
            .map(|index| self.pool(index).map(|pool| (index, pool)))
            .collect();
        pools.sort_unstable();
        pools.dedup();
        let mut result = DefragmentationResult {
            line: self.line,
            ..Default::default()
        };
        for pool in pools {
            self.defragment_pool(
                pool.map_or(null_mut(), |(_, pool)| pool),
                flags,
                &mut allowance,
                &mut result,
            );
        }
        self.result.defragmentations.push(DefragmentationResult {
            seconds: start.elapsed().as_secs_f64(),
            ..result
        });
    }

    fn defragment_pool(
        &mut self,
        pool: VmaPool,
        flags: u32,
        allowance: &mut Allowance,
        result: &mut DefragmentationResult,
    ) {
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
            if !self.defragmentation_pass(context, allowance) {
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
        result.bytes_moved += statistics.bytesMoved;
        result.bytes_freed += statistics.bytesFreed;
        result.allocations_moved += u64::from(statistics.allocationsMoved);
        result.blocks_freed += u64::from(statistics.deviceMemoryBlocksFreed);
    }

    /// Returns whether another pass may move more.
    fn defragmentation_pass(&mut self, context: vma::VmaDefragmentationContext, allowance: &mut Allowance) -> bool {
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
            let (step, place) = unsafe {
                (
                    &mut *pass.pMoves.add(index),
                    self.place_of((*pass.pMoves.add(index)).srcAllocation),
                )
            };
            let resource = place.pUserData.addr() as u32 - 1;
            if (allowance.may_move)(resource) && allowance.moves > 0 && allowance.bytes >= place.size {
                (allowance.moves, allowance.bytes) = (allowance.moves - 1, allowance.bytes - place.size);
                self.ledger
                    .borrow_mut()
                    .remove_allocation(self.slots[resource as usize].binding, &place);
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
