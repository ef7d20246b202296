let pair = let f x = x in (f 1, f "a")
let monomorphic f = (f 1, f "a") (* ERROR "has type string" *)
let weak () = let r = ref [] in r := [1]; r := ["a"] (* ERROR "has type string" *)
let covariant = let l = id [] in (1 :: l, "a" :: l)
let contravariant () = let f = id id in (f 1, f "a") (* ERROR "has type string" *)
let matched = match fun x -> x with f -> (f 1, f "a")
let after_effect = let f = (ignore 1; fun x -> x) in (f 1, f "a")
let cyclic x = x x (* ERROR "occurs inside" *)

type 'a nest = Leaf of 'a | Node of ('a * 'a) nest
let rec depth : 'a. 'a nest -> int = function Leaf _ -> 0 | Node n -> 1 + depth n
let rec unannotated = function Leaf _ -> 0 | Node n -> 1 + unannotated n (* ERROR "occurs inside" *)
let narrow : 'a. 'a -> 'a = fun x -> x + 1 (* ERROR "less general" *)
let captured y = let f : 'a. 'a -> 'a = fun _ -> y in f (* ERROR "less general" *)
let named () = let f (x : 'a) = x in (f 1, f "a") (* ERROR "has type string" *)

type poly = { apply : 'a. 'a -> 'a }
let both { apply } = (apply 1, apply "a")
let projected p = (p.apply 1, p.apply "a")
let specific = { apply = (fun x -> x + 1) } (* ERROR "less general" *)
let computed = { apply = id id } (* ERROR "less general" *)

let retyped f = function None as none -> none | Some x -> Some (f x)
let _ = (retyped (fun _ -> "a") (Some 1) : string option)
let rec (a, b) = (1, 2) (* ERROR "Only variables" *)
