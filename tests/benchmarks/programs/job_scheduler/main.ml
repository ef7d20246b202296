(* Clients and a pool of workers as fibers that exchange messages. *)

let rounds = 2400

type job = Stop | Price of { items : int list; reply : int Mailbox.t }

let rec worker jobs =
  match Mailbox.receive jobs with
  | Stop -> ()
  | Price { items; reply } ->
    Mailbox.send reply (List.fold_left (fun sum item -> Fiber.yield (); sum + (item * 3)) 0 items);
    worker jobs

let client jobs finished id () =
  let reply = Mailbox.create () and spent = ref 0 in
  for order = 1 to 5 do
    Mailbox.send jobs (Price { items = [ id; order; !spent mod 7 ]; reply });
    spent := !spent + Mailbox.receive reply
  done;
  Mailbox.send finished !spent

let () =
  Fiber.run @@ fun () ->
  let jobs = Mailbox.create () and finished = Mailbox.create () and takings = ref 0 in
  for _ = 1 to 8 do Fiber.spawn (fun () -> worker jobs) done;
  for _ = 1 to rounds do
    for id = 1 to 100 do Fiber.spawn (client jobs finished id) done;
    for _ = 1 to 100 do takings := !takings + Mailbox.receive finished done
  done;
  for _ = 1 to 8 do Mailbox.send jobs Stop done;
  Printf.printf "takings %d\n" !takings
