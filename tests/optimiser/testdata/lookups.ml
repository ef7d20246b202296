(* An option that a library's search returns and that is matched at once is not built. *)
(* words: 0 *)
module Ids = Map.Make (Int)

let names = Ids.of_list (List.init 50 (fun i -> (i, i * i)))
let pairs = Ids.bindings names
let table = Hashtbl.of_seq (Ids.to_seq names)
let[@inline] count find n = let sum = ref 0 in for i = 1 to n do match find (i mod 60) with Some v -> sum := !sum + v | None -> () done; !sum

let () =
  Probe.measure (count (fun key -> Ids.find_opt key names));
  Probe.measure (count (fun key -> List.assoc_opt key pairs));
  Probe.measure (count (fun key -> Hashtbl.find_opt table key));
  Probe.measure (count (fun key -> List.find_opt (fun (k, _) -> k = key) pairs |> Option.map snd))
