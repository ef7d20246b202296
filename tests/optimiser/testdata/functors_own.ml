(* A functor is inlined at each application however large it is, so its functions know their argument. *)
(* needs: functors imports *)
(* lacks f+: apply *)
module Lib = struct
  module Sorted (Key : sig type t val before : t -> t -> bool val show : t -> int end) = struct
    let rec insert x = function y :: rest when Key.before y x -> y :: insert x rest | l -> x :: l
    let rec print = function [] -> () | x :: rest -> Probe.show (Key.show x); print rest

    let[@inline] register i =
      let table = Hashtbl.create i in
      List.iter (fun name -> Hashtbl.replace table name (String.length name * i)) [ "a"; "bc" ];
      Printf.printf "part %d of %d: %s, %s, %d\n" i 3 (String.make i '*') (string_of_int i) (Hashtbl.length table)

    let () = register 1; register 2; register 3; register 4; register 5; register 6
  end
end

module Descending = Lib.Sorted (struct type t = int let before (a : int) b = a > b let show n = n end)
module By_length = Lib.Sorted (struct type t = string let show = String.length let before a b = show a < show b end)

let f x l s = Descending.(print (insert x l)); By_length.(print (insert s [ "a"; "abc" ]))
let () = f 2 [ 3; 1 ] "ab"
