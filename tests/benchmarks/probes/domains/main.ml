(* A pure computation shared between as many domains as the argument says. *)

let () =
  let shares = if Array.length Sys.argv > 1 then int_of_string Sys.argv.(1) else 2 in
  let work share () = Primes.count ~blocks:2500 ~shares share in
  let others = List.init (shares - 1) (fun i -> Domain.spawn (work (i + 1))) in
  let own = work 0 () in
  Printf.printf "%d primes\n" (List.fold_left (fun n d -> n + Domain.join d) own others)
