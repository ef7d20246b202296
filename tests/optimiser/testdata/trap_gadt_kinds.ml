(* A kind that a GADT match gives holds only in that arm: not at a join, in a loop's header or in a worker. *)
module Lib = struct
  type _ kind = Int : int kind | Float : float kind | Wide : int64 kind | Pair : (int * int) kind

  let[@inline never] size : type a. a kind -> a -> int =
   fun kind v -> match kind with Int -> v | Float -> int_of_float v | Wide -> Int64.to_int v | Pair -> fst v + snd v

  let[@inline] next : type a. a kind -> a -> a =
   fun kind v -> match kind with Int -> v + 1 | Float -> v +. 1. | Wide -> Int64.succ v | Pair -> (snd v, fst v + 1)

  let[@inline never] repeat : type a. a kind -> a -> int -> int =
   fun kind start n ->
    let v = ref start and sum = ref 0 in
    for _ = 1 to n do
      v := next kind !v;
      match kind with Float -> sum := !sum + int_of_float (start *. 2.) | _ -> incr sum
    done;
    size kind !v + !sum
end

let () =
  let sizes = Lib.[ repeat Int 1 3; repeat Float 1. 3; repeat Wide 1L 3; repeat Pair (1, 2) 3 ] in
  assert (sizes = [ 7; 10; 7; 9 ]);
  List.iter Probe.show sizes
