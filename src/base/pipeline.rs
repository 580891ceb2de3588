//! Parallel work whose results are consumed in order, in bounded memory.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex};

use super::error::{Error, Result};

struct Queue<R> {
    taken: u64,
    consumed: u64,
    ready: BTreeMap<u64, R>,
    /// Whether some worker is draining `ready` right now.
    draining: bool,
    failure: Option<Error>,
}

/// Applies `produce` to the items in parallel, and `consume` to the results in the items' order.
///
/// At most `window` results wait at once. Whichever worker completes the next result consumes
/// it, so there is no extra thread, and one thread does exactly the sequential work. `produce`
/// must not use rayon: a worker that waits here cannot take up stolen work.
pub fn in_order<T, R: Send>(
    items: impl Iterator<Item = T> + Send,
    window: usize,
    produce: impl Fn(T) -> Result<R> + Sync,
    consume: impl FnMut(R) -> Result<()> + Send,
) -> Result<()> {
    let queue =
        Queue { taken: 0, consumed: 0, ready: BTreeMap::new(), draining: false, failure: None };
    let (queue, room) = (Mutex::new(queue), Condvar::new());
    let (items, consume) = (Mutex::new(items.fuse()), Mutex::new(consume));
    let work = || -> Result<()> {
        loop {
            let mut items = items.lock().unwrap();
            let full =
                |q: &mut Queue<R>| q.failure.is_none() && q.taken - q.consumed >= window as u64;
            let mut state = room.wait_while(queue.lock().unwrap(), full).unwrap();
            if state.failure.is_some() {
                return Ok(());
            }
            let index = state.taken;
            state.taken += 1;
            drop(state);
            let Some(item) = items.next() else {
                queue.lock().unwrap().taken -= 1;
                return Ok(());
            };
            drop(items);
            let result = produce(item)?;
            let mut state = queue.lock().unwrap();
            state.ready.insert(index, result);
            if std::mem::replace(&mut state.draining, true) {
                continue;
            }
            while let Some(result) = {
                let next = state.consumed;
                state.ready.remove(&next)
            } {
                drop(state);
                consume.lock().unwrap()(result)?;
                state = queue.lock().unwrap();
                state.consumed += 1;
                room.notify_all();
            }
            state.draining = false;
        }
    };
    let worker = || {
        if let Err(error) = work() {
            queue.lock().unwrap().failure.get_or_insert(error);
            room.notify_all();
        }
    };
    rayon::scope(|scope| {
        (1..rayon::current_num_threads().min(window)).for_each(|_| scope.spawn(|_| worker()));
        worker();
    });
    queue.into_inner().unwrap().failure.map_or(Ok(()), Err)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn order_is_kept_and_a_failure_ends_endless_input() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
        let mut seen = Vec::new();
        let consume = |n| {
            seen.push(n);
            if n == 5000 { Err(Error::stopped()) } else { Ok(()) }
        };
        assert!(pool.install(|| in_order(0.., 8, Ok, consume)).is_err());
        assert_eq!(seen, (0..=5000).collect::<Vec<_>>());
    }
}
