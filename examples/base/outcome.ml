(** Computations that stop at their first error. *)

let ( let* ) = Result.bind
let failf format = Printf.ksprintf Result.error format

let rec fold step state = function
  | [] -> Ok state
  | item :: rest ->
      let* state = step state item in
      fold step state rest
