//! What a walk asks of the two ways to score a node.

/// A joint answer to the next block, and the score of the node that it leads to.
#[derive(Clone, Copy)]
pub struct Child {
    pub answer: usize,
    pub score: u128,
}

/// Which children of a node are wanted.
#[derive(Clone, Copy)]
pub struct Wanted {
    /// The block that they answer.
    pub block: usize,
    /// The score of the node itself.
    pub score: u128,
    /// The least score of a child that is kept.
    pub need: u128,
    /// The work after which to give up.
    pub allowance: u64,
}

/// Tables that all threads share.
pub trait Model: Sync {
    fn scorer(&self) -> Box<dyn Scorer + '_>;
}

/// One thread's place in the tree. It starts at the root.
pub trait Scorer {
    /// Appends the wanted children of the current node. Returns the work done, in about a cycle
    /// each, or `None` on giving up.
    ///
    /// This takes `&self`, so scoring cannot disturb the path, on which the walk relies.
    fn children(&self, wanted: Wanted, children: &mut Vec<Child>) -> Option<u64>;

    /// Goes back up the path to `depth`.
    fn retreat(&mut self, depth: usize);

    /// Goes back up the path to `depth`, and from there to the child `answer` of `block`.
    fn step(&mut self, depth: usize, block: usize, answer: usize);
}
