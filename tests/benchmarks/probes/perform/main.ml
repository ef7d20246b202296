(* Nothing but perform and continue. *)

let () =
  Counter.run @@ fun () ->
  let sum = ref 0 in
  for _ = 1 to 50_000_000 do sum := !sum + Counter.next () done;
  Printf.printf "sum %d\n" !sum
