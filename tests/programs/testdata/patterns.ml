[@@@warning "-a"]

let show name f inputs =
  let result x = try f x with Match_failure (_, line, column) -> Printf.sprintf "fails@%d:%d" line column in
  Printf.printf "%s: %s\n" name (String.concat " " (List.map result inputs))

let () = show "chars"
  (function 'a' .. 'z' | 'A' .. 'Z' -> "letter" | '0' .. '9' -> "digit" | '\255' -> "last" | _ -> "other")
  [ 'a'; 'z'; '{'; '@'; 'Z'; '0'; '9'; '\000'; '\255' ]

let () = show "extremes"
  (function -0x4000_0000_0000_0000 | 2 -> "a" | 0x3fff_ffff_ffff_fffe | 0x3fff_ffff_ffff_ffff -> "b" | 1 | 3 -> "c" | _ -> "-")
  [ min_int; min_int + 1; 0; 1; 2; 3; max_int - 2; max_int - 1; max_int ]

let () = show "range" (function 0x3fff_ffff_ffff_fffe | 0x3fff_ffff_ffff_ffff -> "in" | _ -> "out") [ min_int; -1; 0; max_int ]

let () = show "strings"
  (function "" -> "0" | "a" | "b" -> "1" | "exactly8" -> "8" | "exactly8+" -> "9" | "exactly8-" -> "-9" | "\255\000" -> "raw"
          | "cat" | "dog" | "eel" | "fox" -> "animal" | "gnu" -> "gnu")
  [ ""; "a"; "c"; "exactly8"; "exactly9"; "exactly8+"; "exactly8-"; "\255\000"; "\255"; "eel"; "gnu"; "hen" ]

let () = show "floats" (function 0. -> "zero" | 1.5 -> "one" | _ -> "other") [ 0.; -0.; 1.5; nan ]
let () = show "int64" (function 0L -> "0" | -1L -> "-1" | 5L | 6L -> "5" | 0x7fff_ffff_ffff_ffffL -> "max" | _ -> "-")
  [ 0L; -1L; 6L; Int64.max_int; Int64.min_int ]
let () = show "arrays" (function [||] -> "empty" | [| 1.; x |] -> string_of_float x | [| _; _ |] -> "two" | _ -> "more")
  [ [||]; [| 1.; 2.5 |]; [| 2.; 2. |]; [| 1. |] ]
let () = show "variants" (function `A | `B -> "ab" | `C 1 -> "c1" | `C _ | `D _ -> "cd" | _ -> "-") [ `A; `B; `C 1; `C 2; `D 3; `E; `F 1 ]

(* A guard runs once, for the first alternative that matches. *)
let () = show "guards"
  (function (Some x, _ | _, Some x) when print_int x; x > 1 -> "big" | None, None -> "none" | _ -> "small")
  [ Some 1, Some 2; None, Some 2; None, None ]

exception First of int
exception Second = First
exception Record of { code : int; mutable seen : bool }
let () = show "extensions"
  (function First 1 -> "first" | Second n -> string_of_int n | Record r when r.code > 0 -> r.seen <- true; "record" | Exit | Not_found -> "constant" | _ -> "-")
  [ Second 1; First 2; Record { code = 1; seen = false }; Record { code = 0; seen = false }; Not_found; End_of_file ]

type _ kind = Number : int kind | Text : string kind | Pair : (float * bool) kind
type value = Value : 'a kind * 'a -> value
let () = show "gadts"
  (function Value (Number, 0) -> "zero" | Value (Text, "") -> "empty" | Value (Pair, (x, true)) -> string_of_float x | _ -> "-")
  [ Value (Number, 0); Value (Number, 1); Value (Text, ""); Value (Text, "a"); Value (Pair, (2., true)); Value (Pair, (2., false)) ]

let () = show "lazy"
  (function true, _ -> "unforced" | _, lazy 1 -> "one" | _, lazy n -> string_of_int n)
  [ true, lazy (failwith "forced"); false, lazy 1; false, lazy (print_string "!"; 2) ]

let () = show "whole tuple" (fun n -> match n, n + 1 with 0, _ -> "zero" | pair -> string_of_int (snd pair)) [ 0; 1 ]
let () = show "let" (fun o -> let Some x = o in x) [ Some "x"; None ]
let () = show "parameter" (fun o -> (fun () (Some x) -> x) () o) [ None ]
let () = show "both"
  (fun f -> match f () with None | (exception Exit) -> "nothing" | Some s | (exception Failure s) -> s)
  [ (fun () -> None); (fun () -> raise Exit); (fun () -> Some "s"); (fun () -> failwith "f") ]

(* A guard that changes the subject must not lead to a read of the wrong shape. *)
type box = { mutable holds : string option; flag : bool }
let () =
  let box = { holds = Some "old"; flag = true } in
  let outcome =
    try match box with
      | { holds = None } -> "old"
      | _ when box.holds <- None; false -> "guard"
      | { holds = Some s } -> s
    with Match_failure _ -> "old" in
  print_endline outcome

(* Enough overlap to use up the budget for copied rows. *)
type t = A | B | C of t
let wide = function
  | A, A, _, _, _, _, _, _ -> 1 | _, _, A, A, _, _, _, _ -> 2 | _, _, _, _, A, A, _, _ -> 3 | _, _, _, _, _, _, A, A -> 4
  | (B | C A), _, (B | C A), _, (B | C A), _, (B | C A), _ -> 5
  | _, C x, _, _, _, C y, _, _ when x = y -> 6
  | (A | B), (A | B), (A | B), (A | B), _, _, _, C _ -> 7
  | _, B, _, B, _, B, _, B -> 8 | C _, _, _, _, _, _, _, _ -> 9 | _ -> 10
let () =
  let values = [| A; B; C A; C B |] and sum = ref 0 in
  for n = 0 to 65535 do
    let v i = values.((n lsr (2 * i)) land 3) in
    sum := (!sum * 31 + wide (v 0, v 1, v 2, v 3, v 4, v 5, v 6, v 7)) land 0xffffff
  done;
  Printf.printf "%d\n" !sum
