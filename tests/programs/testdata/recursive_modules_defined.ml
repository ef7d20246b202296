(* Code sees the same recursive module before and after that is defined. *)

module rec Early : sig
  val next : int -> int
  val table : int list Lazy.t
  module Inner : sig val twice : int -> int end
  class counter : object method step : int end
end = struct
  let () = try ignore (Late.run 1) with Undefined_recursive_module _ -> print_endline "not yet"
  let next n = if n > 5 then n else Late.run (n + 1)
  let table = lazy (print_endline "forced"; [ Early.next 0 ])
  module Inner = struct let twice n = 2 * Early.next n end
  class counter = object method step = Late.run 2 end
end

and Late : sig
  val run : int -> int
  val first : unit -> int
end = struct
  let () = Printf.printf "%d\n" (Early.Inner.twice 9)
  let run n = Early.next (n + 2)
  let first () = List.hd (Lazy.force Early.table)
end

and Same : sig val run : int -> int end = Late

let () =
  Printf.printf "%d %d\n" (Late.first ()) (List.hd (Lazy.force Early.table));
  Printf.printf "%d %d %d\n" (new Early.counter)#step (Early.Inner.twice 1) (Same.run 0)

module Local (Start : sig val n : int end) = struct
  module rec A : sig val f : int -> int end = struct let f n = if n = 0 then Start.n else B.g (n - 1) end
  and B : sig val g : int -> int end = struct let g n = 1 + A.f n end
end

let () =
  let module M = Local (struct let n = 10 end) in
  Printf.printf "%d %d\n" (M.A.f 3) (M.B.g 3)
