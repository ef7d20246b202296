(* Yojson writes, reads and summarises batches of web analytics events. *)

open Yojson.Basic

let event n : t =
  let step k = `Assoc [ ("page", `String ("/shop/\"" ^ string_of_int (n * k mod 89) ^ "\"")); ("ms", `Int (n * k mod 4001)) ] in
  `Assoc
    [ ("session", `String (Printf.sprintf "%08x" (n * 40503)));
      ("mobile", `Bool (n mod 3 = 1));
      ("basket", if n mod 4 = 0 then `Float (float_of_int (n mod 400) *. 0.25) else `Null);
      ("path", `List (List.init (1 + (n mod 5)) step)) ]

let () =
  for batch = 1 to 30 do
    let text = to_string (`List (List.init 2500 (fun n -> event (n * batch)))) in
    let events = Util.to_list (from_string text) in
    let waits = Util.(events |> filter_member "path" |> flatten |> filter_member "ms" |> filter_int) in
    let baskets = Util.(events |> filter_member "basket" |> filter_float) in
    let shown = pretty_to_string (`List (List.filteri (fun i _ -> i < 200) events)) in
    Printf.printf "%d ms, %.2f spent, %d\n" (List.fold_left ( + ) 0 waits) (List.fold_left ( +. ) 0. baskets) (Hashtbl.hash shown)
  done
