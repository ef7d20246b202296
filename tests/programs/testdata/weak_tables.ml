(* env: CARAVAN_GC_STRESS=0 *)
(* env: CARAVAN_GC_STRESS=1 *)
let[@inline never] fresh n = Sys.opaque_identity (Bytes.to_string (Bytes.of_string (string_of_int n)))

let[@inline never] fill table =
  List.filter_map
    (fun i ->
      let item = fresh i in
      Weak.set table i (Some item);
      if i mod 3 = 0 then Some item else None)
    (List.init (Weak.length table) Fun.id)

let show table =
  List.init (Weak.length table) (fun i -> Option.value (Weak.get_copy table i) ~default:"-")
  |> String.concat " " |> print_endline

let () =
  let table = Weak.create 10 in
  let kept = fill table in
  Gc.full_major ();
  show table;
  Weak.blit table 0 table 1 9;
  show table;
  ignore (Sys.opaque_identity kept)

(* Each link's data is the next link's key, and the links are made last first. *)
let[@inline never] chain length =
  let keys = Array.init (length + 1) fresh in
  let links = List.rev_map (fun i -> Ephemeron.K1.make keys.(i) keys.(i + 1)) (List.init length (fun i -> length - 1 - i)) in
  let last = Weak.create 1 in
  Weak.set last 0 (Some keys.(length));
  (ref (Some keys.(0)), links, last)

let () =
  let head, links, last = chain 50 in
  Gc.full_major ();
  Printf.printf "end of the chain while its head lives: %b\n" (Weak.check last 0);
  Printf.printf "followed to %s\n" (Option.get (List.fold_left (fun key link -> Option.bind key (Ephemeron.K1.query link)) !head links));
  head := None;
  Gc.full_major ();
  Printf.printf "and afterwards: %b\n" (Weak.check last 0);
  ignore (Sys.opaque_identity links)

module Interned = Weak.Make (String)
module Notes = Ephemeron.K1.Make (String)

let () =
  let interned = Interned.create 8 and notes = Notes.create 8 and kept = ref [] in
  for i = 1 to 600 do
    let text = Interned.merge interned (fresh (i mod 200)) in
    Notes.replace notes text (text, i);
    if i mod 20 = 0 then kept := text :: !kept
  done;
  Gc.full_major ();
  Notes.clean notes;
  Printf.printf "%d interned, %d notes, all shared: %b\n" (Interned.count interned) (Notes.length notes)
    (List.for_all (fun text -> Interned.find interned (fresh (int_of_string text)) == text) !kept);
  ignore (Sys.opaque_identity !kept)

(* The optimiser makes this reference static, and a copy of it must still be a copy. *)
let lasting = ref 1

let () =
  let table = Weak.create 1 in
  Weak.set table 0 (Some lasting);
  Option.iter incr (Weak.get_copy table 0);
  Printf.printf "the original is still %d\n" !lasting
