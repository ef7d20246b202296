(* Tables and association lists whose keys have a known type can be shared with code that does not know it. *)

type heading = North | East
type state = { x : int; mutable y : int; heading : heading }

let unknown = Sys.opaque_identity
let[@inline never] find_any table key = Hashtbl.find_opt (unknown table) (unknown key)
let[@inline never] add_any table key v = Hashtbl.add (unknown table) (unknown key) v
let show = function None -> print_string "- " | Some n -> Printf.printf "%d " n
let layout table = Printf.printf "[%d]\n" (Hashtbl.fold (fun _ v sum -> ((sum * 31) + v) land 0xffffff) table 0)

let pairs table =
  for i = 0 to 199 do
    if i mod 2 = 0 then Hashtbl.add table (i mod 50, -i mod 3) i else add_any table (i mod 50, -i mod 3) i
  done;
  Hashtbl.replace table (max_int, min_int) 7;
  List.iter (Hashtbl.remove table) [ (1, -1); (2, -2); (99, 0) ];
  List.iter
    (fun key -> show (Hashtbl.find_opt table key); show (find_any table key))
    [ (1, -1); (2, -2); (49, -1); (max_int, min_int); (0, 1) ];
  List.iter (Printf.printf "%d ") (Hashtbl.find_all table (0, 0));
  Printf.printf "%b %d\n" (Hashtbl.mem table (3, 0)) (try Hashtbl.find table (3, 3) with Not_found -> -1)

let () =
  let table = Hashtbl.create 1 in
  pairs table;
  layout table;
  pairs (Hashtbl.create ~random:true 1)

let () =
  let table = Hashtbl.create 1 and key = { x = 1; y = 2; heading = East } in
  for i = 0 to 99 do Hashtbl.replace table { x = i; y = i mod 7; heading = North } i done;
  Hashtbl.add table key 100;
  show (find_any table key);
  key.y <- 3;
  show (Hashtbl.find_opt table { key with y = 2 });
  layout table

let () =
  let table = Hashtbl.create 1 in
  List.iteri (fun i key -> Hashtbl.replace table key i) [ ("a", nan); ("a", 0.); ("a", -0.); ("b", nan); ("a", nan) ];
  show (Hashtbl.find_opt table ("a", nan));
  show (find_any table ("a", 0.));
  layout table

let () =
  let rec cycle = 1 :: cycle in
  let table = Hashtbl.create 1 in
  List.iteri (fun i key -> Hashtbl.replace table key i) [ []; [ 1 ]; cycle; [ 1; 2 ]; cycle ];
  show (Hashtbl.find_opt table cycle);
  layout table

let () =
  let prices = [ ((1, "a"), 1.5); ((2, "b"), 2.5); ((1, "a"), 3.5) ] in
  let look key =
    Printf.printf "%b %g %g; " (List.mem_assoc key prices)
      (Option.value (List.assoc_opt key prices) ~default:0.)
      (try List.assoc key prices with Not_found -> -1.)
  in
  List.iter look [ (1, "a"); (2, "b"); (2, "a") ];
  Printf.printf "%b %b %b\n" (List.mem (Some nan) [ None; Some nan ]) (List.mem (1, 2) []) (List.mem [ 1 ] [ []; [ 1; 1 ] ])
