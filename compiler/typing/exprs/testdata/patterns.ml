let twice (x, x) = x (* ERROR "several times" *)
let one_sided = function Some x | None -> x (* ERROR "both sides" *)
let differently = function (x, "a") | (1, x) -> x | _ -> 0 (* ERROR "left-hand side of this or-pattern" *)
let range = function 1 .. 2 -> 0 | _ -> 1 (* ERROR "character intervals" *)
let missing = function 'a' .. 'z' -> 0 (* WARNING 8 *)
let unused = function _ -> 0 | 1 -> 1 (* WARNING 11 *)
let forced (lazy x) = x + 1

let caught f = match f () with Some x | exception Failure x -> x | None -> ""
let nested f = match f () with Some (exception Not_found) -> 0 | _ -> 1 (* ERROR "not allowed in this position" *)
let no_value f = match f () with exception Not_found -> 0 (* ERROR "None of the patterns" *)
let guarded f = match f () with None | exception Not_found when f () = None -> 0 | _ -> 1 (* ERROR "Mixing" *)

type colour = [ `Red | `Green of int ]
let closed = function `Red -> 0 | `Green n -> n
let outside = closed `Blue (* ERROR "`Blue" *)
let lenient = function `Red -> 0 | _ -> 1
let _ = lenient `Blue
let dispatch = function #colour as c -> closed c | `Blue -> 2
let widened (c : colour) = (c :> [ colour | `Blue ])
let narrowed (c : colour) = (c : colour :> [ `Red ]) (* ERROR "not a subtype" *)

let smallest = -4611686018427387904
let all_bits = 0xFFFF_FFFFl
let large = 4611686018427387905 (* ERROR "exceeds the range" *)
let suffix = 1g (* ERROR "Unknown modifier" *)
