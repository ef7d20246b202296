type _ Effect.t += Next : int Effect.t

let next () = Effect.perform Next

let run f =
  let count = ref 0 in
  try f () with effect Next, k -> incr count; Effect.Deep.continue k !count
