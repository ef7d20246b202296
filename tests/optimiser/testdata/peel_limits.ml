(* A lean copy of a loop raises at the same turn, and sees the same stores, as the loop would. *)
(* has shifted: 1099511627776 *)
(* needs: peel *)
let[@inline never] shifted (a : int array) first last by = for i = first to last do a.(i + by) <- a.(i) + i done
let[@inline never] backwards (a : int array) first last by = for i = last downto first do a.(by - i) <- a.(i) + 1 done
let[@inline never] strided (a : int array) first last by = for i = first to last do a.((i * by) + 1) <- a.(i * 2) + i done

let[@inline never] until (a : int array) first last by =
  let i = ref first in
  while !i < last && a.(!i) <> by do
    a.(!i + 1) <- a.(!i + 1) + !i;
    incr i
  done;
  a.(0) <- !i

let[@inline never] down_to (a : int array) first last by =
  let rec go i = if i >= first then (a.(i - by) <- a.(i) * 3; go (i - 1)) in
  if first >= 0 then go last

(* The store replaces the row that the next turn reads. *)
let[@inline never] rows (a : int array) first last by =
  let table = Sys.opaque_identity [| a; Array.make 3 7; a |] in
  for i = first to last do
    table.(0).(i) <- table.(2).(i) + by;
    table.(i land 1 * 2) <- table.(1)
  done

(* The store changes the index that the next turn reads. *)
let[@inline never] chased (a : int array) first last by = for i = first to last do a.(a.(by land 3) land 7) <- a.(i) + 1 done

type cursor = { mutable cells : int array; mutable step : int }

let[@inline never] fields (a : int array) first last by =
  let c = Sys.opaque_identity { cells = a; step = by land 1 } in
  let alias = Sys.opaque_identity c in
  for i = first to last do
    c.cells.(i + c.step) <- i;
    alias.step <- 1 - alias.step
  done

let edges = [ min_int; -2; 0; 1; 2; 3; 7; 8; 9; (max_int / 2) + 2; max_int ]

let () =
  [ shifted; backwards; strided; until; down_to; rows; chased; fields ]
  |> List.iter @@ fun loop ->
     let digest = ref 0 in
     let each f = List.iter f edges in
     each (fun first -> each (fun last -> each (fun by ->
       let a = Array.init 9 (fun i -> i * i) in
       let raised = match loop a first last by with () -> 0 | exception Invalid_argument _ -> 1 in
       digest := Array.fold_left (fun h x -> (h * 31) + x) (!digest + raised) a)));
     Probe.show !digest
