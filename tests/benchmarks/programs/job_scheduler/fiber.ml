open Effect.Deep

type _ Effect.t +=
  | Spawn : (unit -> unit) -> unit Effect.t
  | Suspend : (('a -> unit) -> unit) -> 'a Effect.t

let spawn f = Effect.perform (Spawn f)
let suspend register = Effect.perform (Suspend register)
let yield () = suspend (fun wake -> wake ())

let run main =
  let ready = Queue.create () in
  let rec start task =
    match task () with
    | () -> ()
    | effect Spawn child, k ->
      Queue.add (fun () -> start child) ready;
      continue k ()
    | effect Suspend register, k -> register (fun v -> Queue.add (fun () -> continue k v) ready)
  in
  start main;
  while not (Queue.is_empty ready) do Queue.take ready () done
