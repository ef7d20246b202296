module type S = sig
  type 'a t

  val return : 'a -> 'a t
  val bind : 'a t -> ('a -> 'b t) -> 'b t
end

module Identity = struct
  type 'a t = 'a

  let return x = x
  let bind x f = f x
end

module State (Value : sig type t end) (Inner : S) = struct
  type 'a t = Value.t -> ('a * Value.t) Inner.t

  let return x state = Inner.return (x, state)
  let bind m f state = Inner.bind (m state) (fun (x, state) -> f x state)
  let get state = Inner.return (state, state)
  let modify f state = Inner.return ((), f state)
end

module Except (Error : sig type t end) (Inner : S) = struct
  type 'a t = ('a, Error.t) result Inner.t

  let return x = Inner.return (Ok x)
  let fail e = Inner.return (Error e)
  let bind m f = Inner.bind m (function Ok x -> f x | Error e -> fail e)
  let catch m handle = Inner.bind m (function Ok x -> return x | Error e -> handle e)
  let lift m = Inner.bind m return
end

module Reader (Env : sig type t end) (Inner : S) = struct
  type 'a t = Env.t -> 'a Inner.t

  let return x _ = Inner.return x
  let bind m f env = Inner.bind (m env) (fun x -> f x env)
  let ask env = Inner.return env
  let lift m _ = m
end

module Syntax (M : S) = struct
  let ( let* ) = M.bind
  let unless condition m = if condition then M.return () else m

  let rec iter f = function
    | [] -> M.return ()
    | x :: rest ->
      let* () = f x in
      iter f rest
end
