(* A monad stack made by functors allocates nothing either. *)
(* words: 0 *)
module Monad = struct
  module type S = sig
    type 'a t

    val return : 'a -> 'a t
    val bind : 'a t -> ('a -> 'b t) -> 'b t
  end

  module Maybe = struct
    type 'a t = 'a option

    let return = Option.some
    let bind = Option.bind
  end

  module Counting (M : S) = struct
    let return x n = M.return (x, n)
    let ( let* ) m f n = M.bind (m n) (fun (x, n) -> f x n)
    let lift m n = M.bind m (fun x -> M.return (x, n + 1))
  end
end

module App = Monad.Counting (Monad.Maybe)

let halve n = App.lift (if n land 1 = 0 then Some (n / 2) else None)

let eighth n =
  let open App in
  let* a = halve n in
  let* b = halve a in
  let* c = halve b in
  return (a + b + c)

let run n =
  let sum = ref 0 in
  for i = 1 to n do
    match eighth i 0 with Some (v, steps) -> sum := !sum + v + steps | None -> incr sum
  done;
  !sum

let () = Probe.measure run
