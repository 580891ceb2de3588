//! Moving through the tree: depth first, to given nodes, and one orbit of children at a time.

use super::plan::Pass;
use super::tree::{Child, Scorer, Tree};
use crate::base::control::Control;
use crate::base::outcome::Effort;

/// The work between two looks at the clock.
const CHECK_EVERY: u64 = 1 << 20;

/// A node, by the joint answers that lead to it.
#[derive(Clone, Default)]
pub struct Node {
    pub path: Vec<usize>,
    pub score: u128,
}

/// The walk ran out of its allowance or its time.
pub struct GaveUp;

pub struct Walk<'a> {
    pub tree: &'a Tree<'a>,
    scorer: Box<dyn Scorer + 'a>,
    control: &'a Control,
    /// The blocks and joint answers along the current path.
    blocks: Vec<usize>,
    pub path: Vec<usize>,
    /// The stabiliser at each depth, for as long as it is not trivial.
    stabilisers: Vec<Vec<u32>>,
    spare: Vec<Vec<Child>>,
    /// Nodes are kept only if they can lead to this score.
    pub target: u128,
    pub allowance: u64,
    pub work: u64,
    next_check: u64,
    pub effort: Effort,
}

impl<'a> Walk<'a> {
    pub fn new(tree: &'a Tree<'a>, control: &'a Control) -> Self {
        Self {
            tree,
            scorer: tree.model.scorer(),
            control,
            blocks: vec![],
            path: vec![],
            stabilisers: Some(tree.group.all()).into_iter().filter(|all| !all.is_empty()).collect(),
            spare: vec![],
            target: 0,
            allowance: u64::MAX,
            work: 0,
            next_check: CHECK_EVERY,
            effort: Effort::default(),
        }
    }

    /// Forgets the path and the effort, so that what follows costs the same whatever came before.
    pub fn restart(&mut self) {
        self.blocks.clear();
        self.path.clear();
        self.effort = Effort::default();
    }

    /// Takes the child `answer` of the node at `depth`, leaving whatever was below that node.
    fn step(&mut self, depth: usize, block: usize, answer: usize) {
        self.blocks.truncate(depth);
        self.path.truncate(depth);
        self.blocks.push(block);
        self.path.push(answer);
        self.scorer.descend(depth, block, answer);
        if self.stabilisers.len() > depth {
            self.stabilisers.truncate(depth + 1);
            let fixing = self.tree.group.fixing(&self.stabilisers[depth], block, answer);
            self.work += 4 * self.stabilisers[depth].len() as u64;
            self.stabilisers.extend((!fixing.is_empty()).then_some(fixing));
        }
    }

    /// Moves to the node with these answers to the first of these blocks.
    pub fn go_to(&mut self, blocks: &[usize], path: &[usize]) {
        let same = |&depth: &usize| {
            self.blocks.get(depth) == Some(&blocks[depth]) && self.path[depth] == path[depth]
        };
        for depth in (0..path.len()).take_while(same).count()..path.len() {
            self.step(depth, blocks[depth], path[depth]);
        }
    }

    /// How many nodes the one at the end of the path stands for.
    pub fn orbit_size(&self) -> usize {
        self.tree.group.orbit_size(self.stabilisers.get(self.path.len()).map_or(&[], Vec::as_slice))
    }

    /// All the children of the path's node at `depth` that reach `need`.
    pub fn expand(
        &mut self,
        depth: usize,
        block: usize,
        score: u128,
        need: u128,
        children: &mut Vec<Child>,
    ) -> Result<(), GaveUp> {
        children.clear();
        let left = self.allowance.checked_sub(self.work).ok_or(GaveUp)?;
        let Some(work) = self.scorer.expand(depth, block, score, need, left, children) else {
            self.work += left.min(1 << 40);
            return Err(GaveUp);
        };
        self.work += work;
        if self.work >= self.next_check {
            self.next_check = self.work + CHECK_EVERY;
            if self.control.stopped() {
                return Err(GaveUp);
            }
        }
        Ok(())
    }

    /// One child of each orbit that `pass` keeps.
    pub fn children(
        &mut self,
        pass: &Pass,
        depth: usize,
        score: u128,
        children: &mut Vec<Child>,
    ) -> Result<(), GaveUp> {
        let block = pass.blocks[depth];
        self.expand(depth, block, score, pass.need(depth, self.target), children)?;
        if let Some(stabiliser) = self.stabilisers.get(depth) {
            children.retain(|child| self.tree.group.leads(stabiliser, block, child.answer));
            self.work += (2 * stabiliser.len() * children.len()) as u64;
        }
        self.effort.evaluated += self.tree.sizes[block] as u64;
        self.effort.pruned += (self.tree.sizes[block] - children.len()) as u64;
        Ok(())
    }

    /// The children of all of `nodes`, which are at one depth of `pass`.
    pub fn next_level(
        &mut self,
        pass: &Pass,
        nodes: &[Node],
    ) -> Result<Vec<(usize, Child)>, GaveUp> {
        let (mut level, mut children) = (vec![], vec![]);
        for (parent, node) in nodes.iter().enumerate() {
            self.go_to(&pass.blocks, &node.path);
            self.children(pass, node.path.len(), node.score, &mut children)?;
            level.extend(children.iter().map(|&child| (parent, child)));
        }
        Ok(level)
    }

    /// Calls `leaf(walk, score)` at each end of `pass` below `root` that reaches the target.
    pub fn search(
        &mut self,
        pass: &Pass,
        root: &Node,
        leaf: &mut impl FnMut(&mut Self, u128) -> Result<(), GaveUp>,
    ) -> Result<(), GaveUp> {
        self.go_to(&pass.blocks, &root.path);
        self.search_below(pass, root.path.len(), root.score, leaf)
    }

    fn search_below(
        &mut self,
        pass: &Pass,
        depth: usize,
        score: u128,
        leaf: &mut impl FnMut(&mut Self, u128) -> Result<(), GaveUp>,
    ) -> Result<(), GaveUp> {
        if depth == pass.blocks.len() {
            return if score >= self.target { leaf(self, score) } else { Ok(()) };
        }
        let mut children = self.spare.pop().unwrap_or_default();
        self.children(pass, depth, score, &mut children)?;
        for child in &children {
            // The target may have risen since the child was scored.
            if child.score >= pass.need(depth, self.target) {
                self.step(depth, pass.blocks[depth], child.answer);
                self.search_below(pass, depth + 1, child.score, leaf)?;
            }
        }
        self.spare.push(children);
        Ok(())
    }

    /// The best end of `pass` below `root` that reaches the target, which rises past each find.
    pub fn improve(
        &mut self,
        pass: &Pass,
        root: &Node,
        best: &mut Option<Node>,
    ) -> Result<(), GaveUp> {
        self.search(pass, root, &mut |walk, score| {
            *best = Some(Node { path: walk.path.clone(), score });
            walk.target = score + 1;
            Ok(())
        })
    }
}

impl Node {
    pub fn child(&self, child: Child) -> Self {
        Self { path: [&self.path[..], &[child.answer]].concat(), score: child.score }
    }
}
