(* An in-memory store whose live heap grows to hundreds of megabytes. *)

let rounds = 150_000

let () =
  let rng = Rng.create 23 and network = Network.create () in
  let messages = Array.init 100 (fun i -> String.concat " " (List.init 25 (fun k -> Rng.word (i * k)))) in
  let read = ref 0 in
  for id = 0 to rounds - 1 do
    Network.join network id;
    for _ = 1 to 5 do
      Network.follow network ~follower:id (Rng.int rng (id + 1));
      let author = max 0 (id - Rng.int rng 2000) in
      Network.post network ~author ~time:id (Rng.pick rng messages)
    done;
    if id mod 20 = 0 then
      List.iter (fun text -> read := !read + String.length text) (Network.feed network (Rng.int rng (id + 1)))
  done;
  Printf.printf "%d members read %d bytes\n" rounds !read
