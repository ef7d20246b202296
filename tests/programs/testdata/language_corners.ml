[@@@warning "-a"]

let p = print_string
let case name f =
  p (name ^ ": ");
  (try f () with e -> p (Printexc.to_string e));
  print_newline ()

(* Parameters are matched once all have arrived, but a nested function is a function of its own. *)
type cell = { mutable v : int }
let later f = let r = { v = 1 } in let g = f r in r.v <- 5; print_int (g 0)
let () = case "one function" (fun () -> later (fun { v } y -> v + y))
let () = case "two functions" (fun () -> later (fun { v } -> fun y -> v + y))
let () = case "defaults" (fun () ->
  let f ?(a = p "A"; 1) () ?(b = p "B"; a) () = a + b in
  let g = f () in
  p "|"; print_int (g ()))
let () = case "default after a pattern" (fun () -> let f (x, y) ?(a = x + y) ?(b = a) () = a + b in print_int (f (1, 2) ()))

let () = case "forced already" (fun () ->
  let x = 1.5 and l = [ 1 ] in
  List.iter (fun b -> p (string_of_bool b)) Lazy.[ is_val (lazy x); is_val (lazy l); is_val (lazy (1 + 1)); is_val (lazy 2.) ])

type metres = Metres of float [@@unboxed]
type span = { length : metres; weight : float }
let () = case "unboxed floats" (fun () ->
  let lengths = [| Metres 1.; Metres 2. |] in
  let { length = Metres m } as span = { length = lengths.(1); weight = 4. } in
  Printf.printf "%g %d %d" m (Obj.tag (Obj.repr lengths)) (Obj.tag (Obj.repr { span with weight = 1. })))

type event = ..
type event += Moved of { by : int; mutable note : string }
let () = case "extension record" (fun () ->
  let (Moved r) = Moved { by = 1; note = "x" } in
  let (Moved { by; note }) = Moved { r with by = 2 } in
  r.note <- "y";
  Printf.printf "%d %s %s %s" by note r.note (Obj.Extension_constructor.name [%extension_constructor Moved]))

class virtual counter = object (self)
  val virtual mutable n : int
  method private virtual bonus : int
  method next = n <- n + 1; n + self#bonus
  initializer p "b"
end
class from_ten = object val mutable n = 10 initializer p "a" inherit counter method private bonus = 1 initializer p "c" end
class twice = object inherit from_ten as first inherit! from_ten as second val! mutable n = 20 method! next = first#next + second#next end
let () = case "inheritance" (fun () -> print_int (new from_ten)#next; print_int (new twice)#next)
let () = case "local parent" (fun () ->
  List.iter (fun k -> let module M = struct class c = object method k : int = k end end in print_int (object inherit M.c end)#k) [ 1; 2 ])

module type THUNK = sig val f : unit -> int end
let () = case "recursive module value" (fun () ->
  let rec m = (module struct let f () = 1 + g () end : THUNK) and g () = 2 in
  let module M = (val m) in
  print_int (M.f ()))
let () = case "recursive partial application" (fun () ->
  let f ~a ~b = a + b () in
  let rec g = f ~b:h and h () = 1 in
  print_int (g ~a:1))

let () = case "over-applied primitives" (fun () -> print_int (Obj.magic ( + ) 1 2); print_int (fst (succ, 0) 1))
let () = case "failing let" (fun () -> let a = 1 and 2 = 3 in ())
let () = case "failing binding operator" (fun () -> let ( let* ) x f = f x in let* (Some x) = None in ())
