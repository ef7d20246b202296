type 'a t = { messages : 'a Queue.t; readers : ('a -> unit) Queue.t }

let create () = { messages = Queue.create (); readers = Queue.create () }

let send t message =
  match Queue.take_opt t.readers with Some wake -> wake message | None -> Queue.add message t.messages

let receive t =
  match Queue.take_opt t.messages with
  | Some message -> message
  | None -> Fiber.suspend (fun wake -> Queue.add wake t.readers)
