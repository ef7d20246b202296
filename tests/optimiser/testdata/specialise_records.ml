(* A container that keeps its function in a field is specialised for that function, unless the field can change. *)
(* lacks smallest+: apply *)
(* lacks shared+: apply *)
(* needs: specialise-calls *)
module Bag = struct
  type 'a t = { before : 'a -> 'a -> bool; mutable items : 'a list; mutable weigh : 'a -> int }

  let create before weigh = { before; items = []; weigh }
  let rec insert bag x = function y :: rest when bag.before y x -> y :: insert bag x rest | rest -> x :: rest
  let add bag x = bag.items <- insert bag x bag.items
  let reweigh bag weigh = bag.weigh <- weigh
  let rec total bag = function [] -> 0 | x :: rest -> bag.weigh x + total bag rest
end

let[@inline never] smallest n =
  let bag = Bag.create (fun a b -> a mod n < b mod n) succ in
  for i = 1 to 20 do Bag.add bag (i * 7) done;
  List.hd bag.items

let bag = Bag.create (fun (a : int) b -> a > b) succ
let[@inline never] shared n = for i = 1 to n do Bag.add bag (i * 5 mod 7) done

let () =
  Probe.show (smallest 11);
  shared 9;
  Probe.show (Bag.total bag bag.items);
  Bag.reweigh bag pred;
  Probe.show (Bag.total bag bag.items)
