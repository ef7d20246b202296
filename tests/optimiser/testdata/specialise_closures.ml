(* A closure's code is specialised for the functions that it captures. *)
(* needs: specialise-closures imports *)
(* lacks f+: apply *)
module Lib = struct
  let searcher test =
    let rec search = function [] -> 0 | x :: rest -> if test x then 1 + search rest else 2 * search rest in
    search
end

let evens = Lib.searcher (fun n -> n land 1 = 0)
let f l = evens l + 1
let () = Probe.show (f [ 1; 2; 4 ])
