[@@@warning "-a"]

let p label x = print_string label; x
let line title = print_endline (" <- " ^ title)
let add a b = a + b
let unknown = Sys.opaque_identity add
let[@inline never] staged a = print_string "[first]"; fun b -> a + b
type r = { a : int; b : int; mutable c : int }
let labelled ~x ~y z = x + y + z
let[@inline never] optional ?(o = p "default" 1) ~x ~y () = o + x + y
let ( let+ ) x f = print_string "[let]"; f x
let ( and+ ) a b = print_string "[and]"; (a, b)

let run () =
  ignore ((p "f" unknown) (p "1" 1) (p "2" 2)); line "application";
  ignore (staged (p "1" 1) (p "2" 2)); line "over-application";
  ignore { b = p "b" 1; c = p "c" 1; a = p "a" 1 }; line "record";
  ignore { (p "r" { a = 1; b = 2; c = 3 }) with b = p "b" 1; a = p "a" 1 }; line "record update";
  ignore (labelled ~y:(p "y" 1) (p "z" 1) ~x:(p "x" 1)); line "labels";
  let k = (p "f" labelled) ~y:(p "y" 1) (p "z" 2) in line "omitted label";
  ignore (k ~x:1); line "the rest";
  let k = (p "f" optional) ?o:(p "o" None) ~y:(p "y" 2) in line "omitted after an option";
  ignore (k ~x:1 ()); line "the rest";
  let a, (b, c) = p "1" 1, (p "2" 2, p "3" 3) in line "let of a tuple";
  (match p "1" 1, p "2" 2 with 1, b -> () | _ -> ()); line "match of a tuple";
  (match p "1" 1, p "2" 2 with a, b -> () | exception Exit -> ()); line "the same with an exception";
  let a = p "1" 1 and b = p "2" 2 in line "let and";
  ignore (p "1" 1 / p "2" 2); line "division";
  ignore (compare (p "1" 1.) (p "2" 2.)); line "compare";
  (p "1" [| 1 |]).(p "2" 0) <- p "3" 1; line "array store";
  (p "1" { a = 1; b = 2; c = 3 }).c <- p "2" 1; line "field store";
  ignore [| p "1" 1; p "2" 2 |]; line "array";
  ignore (p "x" 1 |> unknown (p "a" 1)); line "pipe";
  for _ = p "1" 1 to p "2" 0 do () done; line "for";
  ignore (let+ a = p "1" 1 and+ b = p "2" 2 and+ c = p "3" 2 in a); line "binding operators";
  let rec x = p "x" 1 :: y and z = p "z" 1 and y = p "y" 2 :: x in line "let rec"

let () = run ()

module F (A : sig end) (B : sig end) = struct let name = __FUNCTION__ end
module M = F (struct let () = print_string "A" end) (struct let () = print_string "B" end)
let () = line M.name

let position () =
  let inner () = __FUNCTION__ in
  let file, line, first, last = __POS__ in
  Printf.printf "%s %s %s %d %s %d %d %d\n" (inner ()) ((fun () -> __FUNCTION__) ()) __MODULE__ __LINE__ file line first last;
  print_endline __LOC__
let () = position ()
